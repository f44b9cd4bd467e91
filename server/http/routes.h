#pragma once

// The API's routes. Serving and the OpenAPI description both follow from this one table.

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "server/http/http.h"

namespace ostraca {

struct Route {
  enum class BodyType {
    kQuery,  // The request's members are parameters, and there is no body.
    kJson,
    kFile,  // The body is the member `bytes`, and the others are parameters.
  };

  std::string_view method;
  std::string_view path;  // It may have one `{member}`. At its end, that takes slashes too.
  BodyType body_type;
  std::string_view operation;  // Of the service, unless it starts with a slash.
  std::string_view summary;
  // Set for routes under /api/objects or /api/designs. The caller then cannot name another.
  std::string_view collection;
  std::string_view media_type;  // If not empty, the result is sent as a file.

  [[nodiscard]] std::string_view PathParam() const;  // The member in its path, if any.
  [[nodiscard]] bool IsServersOwn() const { return operation.starts_with('/'); }
};

[[nodiscard]] const std::vector<Route>& Routes();

struct Routed {
  const Route* route;
  std::string path_param;
};

// Throws an HttpError of 404 or 405.
[[nodiscard]] Routed FindRoute(const HttpHead& head);

struct Parameter {
  std::string name;
  Json::json_pointer place;  // In the request.
  Json schema;
};

// The request's members that the route takes in its query, those of nested objects among them.
[[nodiscard]] std::vector<Parameter> ListParameters(const Route& route, const Json& request_schema);

// The request, put together from path, query and body. Throws kUsage.
[[nodiscard]] Json ParseRequest(const Routed& routed, const Json& request_schema,
                                const HttpHead& head, const std::string& body);

}  // namespace ostraca

#include "server/http/openapi.h"

#include <algorithm>
#include <utility>

#include "base/schema.h"
#include "base/text.h"
#include "base/version.h"
#include "server/http/jobs.h"
#include "service/operations.h"

namespace ostraca {
namespace {

Json ResultSchemaOf(const Route& route) {
  if (!route.IsServersOwn()) return OperationNamed(route.operation).result_schema();
  if (route.operation == "/health") return SchemaOf<Health>(Requiredness::kRequired);
  if (route.operation == "/jobs") return SchemaOf<JobList>(Requiredness::kRequired);
  if (route.operation.ends_with("job")) return SchemaOf<JobStatus>(Requiredness::kRequired);
  return schema::Of("object");
}

Json Content(std::string_view media_type, const Json& schema) {
  Json content;
  content[std::string(media_type)]["schema"] = schema;
  return content;
}

Json Response(const char* description, const Json& schema) {
  return {{"description", description}, {"content", Content("application/json", schema)}};
}

Json Parameters(const Route& route) {
  Json all = Json::array();
  if (!route.PathParam().empty()) {
    all.push_back({{"name", route.PathParam() == "id" ? "id" : "name"},
                   {"in", "path"},
                   {"required", true},
                   {"schema", schema::Of("string")}});
  }
  const Json request = RequestSchemaOf(route);
  const auto required = request.value("required", std::vector<std::string>());
  for (const auto& [name, place, schema] : ListParameters(route, request))
    all.push_back({{"name", name},
                   {"in", "query"},
                   {"required", std::ranges::count(required, name) > 0},
                   {"schema", schema}});
  return all;
}

Json DescribeRoute(const Route& route) {
  const std::string name(route.operation.substr(route.IsServersOwn() ? 1 : 0));
  Json described{{"operationId",
                  route.collection.empty() ? name : fmt::format("{}_{}", name, route.collection)},
                 {"summary", route.summary},
                 {"parameters", Parameters(route)}};
  if (route.body_type == Route::BodyType::kJson) {
    Json body = RequestSchemaOf(route);
    body["properties"].erase(std::string(route.PathParam()));
    described["requestBody"] = {{"required", body.contains("required")},
                                {"content", Content("application/json", body)}};
  }
  const Json file{{"type", "string"}, {"format", "binary"}};
  if (route.body_type == Route::BodyType::kFile)
    described["requestBody"] = {{"required", true},
                                {"content", Content("application/octet-stream", file)}};
  Json responses;
  responses["200"] = Response("Done.", ResultSchemaOf(route));
  if (!route.media_type.empty()) responses["200"]["content"] = Content(route.media_type, file);
  responses["default"] = {{"$ref", "#/components/responses/Failed"}};
  if (route.operation == "/health") {
    responses["503"] = Response("The archive cannot be written to.", ResultSchemaOf(route));
    described["security"] = Json::array();
  }
  if (!route.IsServersOwn()) {
    described["x-role"] = OperationNamed(route.operation).role;
    if (route.method != "GET") {
      described["parameters"].push_back({{"$ref", "#/components/parameters/Prefer"}});
      responses["202"] = {{"$ref", "#/components/responses/Started"}};
    }
  }
  described["responses"] = responses;
  return described;
}

// Moves each schema that has a title among `named`, and leaves a reference in its place. A type
// that is in requests as well as results has other rules there, and gets a second name.
// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the document.
void NameSchemas(Json& part, Json& named) {
  if (!part.is_structured()) return;
  for (Json& member : part) NameSchemas(member, named);
  if (!part.contains("title") || !part.contains("type") || !part["title"].is_string()) return;
  Json schema = std::exchange(part, Json::object());
  if (schema.contains("default")) part["default"] = schema["default"];
  schema.erase("default");
  const bool may_be_null = schema["type"].is_array();
  schema["type"] = SchemaType(schema);
  if (may_be_null && schema.contains("enum")) schema["enum"].erase(schema["enum"].size() - 1);
  std::string name = schema["title"];
  schema.erase("title");
  if (named.contains(name) && named[name] != schema) name += "Input";
  named[name] = std::move(schema);
  const Json reference{{"$ref", "#/components/schemas/" + name}};
  part.update(may_be_null ? Json{{"anyOf", {reference, schema::Of("null")}}} : reference);
}

}  // namespace

Json RequestSchemaOf(const Route& route) {
  if (!route.IsServersOwn()) {
    Json request = OperationNamed(route.operation).request_schema();
    if (!request["properties"].contains("limit")) return request;
    // A command takes a whole list at once, and so does a file.
    Json& limit =
        request["properties"]["limit"] = {{"type", "integer"}, {"minimum", 1}, {"maximum", 1000}};
    if (route.media_type.empty()) limit["default"] = 100;
    return request;
  }
  if (route.PathParam().empty()) return schema::OfObject();
  Json request = SchemaOf<JobRequest>(Requiredness::kOptional);
  if (route.operation != "/job") request["properties"].erase("wait");
  return request;
}

Json OpenApi() {
  Json api{{"openapi", "3.1.0"}};
  api["info"] = {{"title", "Ostraca"},
                 {"version", ProgramVersion()},
                 {"description",
                  "Members that a request leaves out have the command line's defaults. `x-role` is "
                  "the least that a token must have."}};
  api["security"] = Json::array({{{"token", Json::array()}}, Json::object()});
  for (const Route& route : Routes()) {
    // Paths that differ only in the name of their parameter are one path to OpenAPI.
    std::string path(route.path);
    if (route.PathParam() == "names") path.erase(path.size() - 2, 1);
    api["paths"][path][AsciiLower(route.method)] = DescribeRoute(route);
  }
  Json& components = api["components"];
  components["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
  components["parameters"]["Prefer"] = {{"name", "Prefer"},
                                        {"in", "header"},
                                        {"description", "Makes a job of it."},
                                        {"schema", schema::OfChoice({"respond-async"})}};
  components["responses"]["Failed"] =
      Response("Refused, or failed.", SchemaOf<HttpFailure>(Requiredness::kRequired));
  components["responses"]["Started"] =
      Response("A job, which `Location` leads to.", SchemaOf<JobStatus>(Requiredness::kRequired));
  Json named = Json::object();
  // Results go first, so that theirs are the plain names.
  for (Json& path : api["paths"]) {
    for (Json& operation : path) NameSchemas(operation["responses"], named);
  }
  NameSchemas(api, named);
  named["PatternResult"]["properties"]["heights"]["description"] =
      "`rows` times `columns` signed 16-bit integers, little-endian, row by row from the top. "
      "Higher is nearer the viewer, at no particular scale. Empty for a drawing.";
  api["components"]["schemas"] = std::move(named);
  return api;
}

}  // namespace ostraca

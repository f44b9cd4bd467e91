#pragma once

#include <string>

#include "base/json.h"
#include "server/http/routes.h"

namespace ostraca {

struct Health {
  std::string status;  // "ok", or "failing" with 503.
  OSTRACA_FIELDS(status)
};

struct JobRequest {
  std::string id;
  double wait = 0;
  OSTRACA_FIELDS(id, wait)
};

// Of the service's operation, or of one of the server's own.
[[nodiscard]] Json RequestSchemaOf(const Route& route);

// OpenAPI 3.1, from the routes and the types of their requests and results.
[[nodiscard]] Json OpenApi();

}  // namespace ostraca

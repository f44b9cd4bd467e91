#include "server/http/http.h"

#include "base/json.h"

namespace ostraca {
namespace {

unsigned StatusOf(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kUsage:
      return 400;
    case ErrorKind::kForbidden:
      return 403;
    case ErrorKind::kNotFound:
      return 404;
    case ErrorKind::kConflict:
      return 409;
    case ErrorKind::kBadInput:
    case ErrorKind::kNotAScan:
      return 422;
    case ErrorKind::kCancelled:
    case ErrorKind::kUnavailable:
      return 503;
    case ErrorKind::kStorage:
    case ErrorKind::kInternal:
      break;
  }
  return 500;
}

}  // namespace

std::string HttpHead::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpResponse ResponseTo(const std::exception& failure) {
  const auto* refusal = dynamic_cast<const HttpError*>(&failure);
  const ErrorKind kind = KindOf(failure);
  const auto [cause, code] = SplitRemedy(failure.what());
  HttpResponse response{refusal != nullptr ? refusal->status() : StatusOf(kind),
                        ToText(HttpFailure{failure.what(), kind, cause, code})};
  if (response.status == 401) response.headers["WWW-Authenticate"] = "Bearer";
  if (refusal != nullptr && response.status == 405) response.headers["Allow"] = refusal->allowed();
  if (response.status == 503) response.headers["Retry-After"] = "5";
  return response;
}

}  // namespace ostraca

#pragma once

// HTTP as the API sees it, without the library that speaks it.

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/error.h"
#include "base/remedy.h"

namespace ostraca {

struct HttpHead {
  std::string method;
  std::string path;   // Still escaped.
  std::string query;  // Likewise.
  // By names in lower case. The values of one that comes twice are joined by a comma.
  std::map<std::string, std::string> headers;
  unsigned version = 11;           // 10 for HTTP/1.0.
  std::optional<uid_t> peer_user;  // Who made the connection, if it comes from this machine.

  [[nodiscard]] std::string Header(const std::string& name) const;
};

// Its size counts against the server's limit for as long as this is kept.
using HttpBody = std::shared_ptr<std::string>;

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::map<std::string, std::string> headers{{"Content-Type", "application/json"}};
};

// The body of a response that reports a failure. `cause` and `code` are those of its Notice.
struct HttpFailure {
  std::string error;
  ErrorKind kind = ErrorKind::kInternal;
  std::string cause;
  std::optional<Remedy> code;
  OSTRACA_FIELDS(error, kind, cause, code)
};

// A failure that has a status of its own.
class HttpError : public Error {
 public:
  HttpError(unsigned status, ErrorKind kind, const std::string& message,
            const std::string& allowed = {})
      : Error(kind, message), status_(status), allowed_(std::make_shared<std::string>(allowed)) {}

  [[nodiscard]] unsigned status() const { return status_; }

  // For 405: the methods that the address takes.
  [[nodiscard]] const std::string& allowed() const { return *allowed_; }

 private:
  unsigned status_;
  std::shared_ptr<std::string> allowed_;  // An exception is copied without throwing.
};

// An HttpFailure, with the status that goes with it.
[[nodiscard]] HttpResponse ResponseTo(const std::exception& failure);

// A server judges each request by its head, and throws to refuse it before the body is read. What
// it returns gets the body, and a way to tell that the client has gone.
using HttpResponder = std::function<HttpResponse(const HttpBody&, const std::function<bool()>&)>;
using HttpServer = std::function<HttpResponder(const HttpHead&)>;

}  // namespace ostraca

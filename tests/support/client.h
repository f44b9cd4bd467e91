#pragma once

// An HTTP client for loopback that sends exactly what it is given.

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/json.h"

namespace ostraca {

struct Reply {
  int status = 0;  // 0 if the server closed the connection without one.
  std::string head;
  std::string body;

  [[nodiscard]] Json Parsed() const;
};

class Line {
 public:
  explicit Line(int port);

  void Send(const std::string& bytes) const;
  // Returns when the server has sent something, which is left to be received.
  void AwaitAnswer() const;
  // Up to the end of the connection.
  [[nodiscard]] Reply Receive() const;

 private:
  FileDescriptor socket_;
};

using Headers = std::map<std::string, std::string>;

struct HttpClient {
  int port = 0;
  Headers headers;  // They take the place of the usual ones, and an empty one is left out.

  [[nodiscard]] HttpClient With(const Headers& more) const;

  Reply Send(const std::string& method, const std::string& target,
             const std::string& body = {}) const;
  Reply Get(const std::string& target) const { return Send("GET", target); }
  Reply Post(const std::string& target, const Json& body = Json::object()) const {
    return Send("POST", target, ToText(body));
  }
};

}  // namespace ostraca

#include "tests/support/client.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>

namespace ostraca {

Json Reply::Parsed() const { return Json::parse(body); }

Line::Line(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{
      AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  const timeval patience{300, 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0)
    FailOnFile("connect to", std::to_string(port));
}

void Line::Send(const std::string& bytes) const {
  send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void Line::AwaitAnswer() const {
  char first = 0;
  recv(socket_.get(), &first, 1, MSG_PEEK);
}

Reply Line::Receive() const {
  std::string all;
  std::array<char, 65536> some{};
  for (ssize_t got = 0; (got = recv(socket_.get(), some.data(), some.size(), 0)) > 0;)
    all.append(some.data(), static_cast<std::size_t>(got));
  const std::size_t end = all.find("\r\n\r\n");
  if (end == std::string::npos) return {};
  return {std::stoi(all.substr(9, 3)), all.substr(0, end), all.substr(end + 4)};
}

HttpClient HttpClient::With(const Headers& more) const {
  HttpClient copy{port, more};
  copy.headers.insert(headers.begin(), headers.end());
  return copy;
}

Reply HttpClient::Send(const std::string& method, const std::string& target,
                       const std::string& body) const {
  Headers all = headers;
  all.insert({{"Host", fmt::format("127.0.0.1:{}", port)},
              {"Connection", "close"},
              {"Content-Type", "application/json"},
              {"Content-Length", std::to_string(body.size())}});
  std::string request = fmt::format("{} {} HTTP/1.1\r\n", method, target);
  for (const auto& [name, value] : all) {
    if (!value.empty()) request += fmt::format("{}: {}\r\n", name, value);
  }
  const Line line(port);
  line.Send(request + "\r\n" + body);
  return line.Receive();
}

}  // namespace ostraca

#include "server/listener.h"

#include <sys/socket.h>

#include <algorithm>
#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <list>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/permissions.h"
#include "server/command_socket.h"
#include "server/http/http.h"

namespace ostraca {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using Protocol = asio::generic::stream_protocol;

void Reject503(int socket) {
  const std::string body =
      ResponseTo(Error(ErrorKind::kUnavailable, "too many connections at once; try again")).body;
  const std::string response = fmt::format(
      "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 5\r\nContent-Type: "
      "application/json\r\nContent-Length: {}\r\n\r\n{}",
      body.size(), body);
  send(socket, response.data(), response.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  shutdown(socket, SHUT_WR);
}

class Session {
 public:
  Session(int socket, const Listener::Serve& serve)
      : socket_(socket), thread_([this, &serve] {
          KeepThreadSerial();
          try {
            serve(socket_.get(), idle_);
          } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
            // Only this connection is lost.
          }
          ShutDown(SHUT_RDWR);
          is_over_ = true;
        }) {}

  void ShutDown(int how) const { shutdown(socket_.get(), how); }
  [[nodiscard]] bool IsOver() const { return is_over_; }
  [[nodiscard]] bool IsCounted() const { return !is_evicted_; }
  [[nodiscard]] std::chrono::steady_clock::time_point IdleSince() const {
    return is_evicted_ ? kBusy : idle_.load();
  }

  void Evict() {
    is_evicted_ = true;
    ShutDown(SHUT_RD);
  }

 private:
  FileDescriptor socket_;
  std::atomic<bool> is_over_ = false;
  bool is_evicted_ = false;
  IdleMark idle_ = std::chrono::steady_clock::now();
  std::jthread thread_;
};

struct Port {
  asio::basic_socket_acceptor<Protocol> acceptor;
  std::size_t max_connections;
  Listener::Serve serve;
  bool is_accepting = false;
  std::list<Session> sessions;

  [[nodiscard]] bool MakeRoom() {
    sessions.remove_if(std::mem_fn(&Session::IsOver));
    if (std::cmp_less(std::ranges::count_if(sessions, &Session::IsCounted), max_connections))
      return true;
    Session& idlest = *std::ranges::min_element(sessions, {}, &Session::IdleSince);
    if (idlest.IdleSince() > std::chrono::steady_clock::now()) return false;
    idlest.Evict();
    return true;
  }

  void Accept() {
    if (std::exchange(is_accepting, true)) return;
    acceptor.async_accept([this](boost::system::error_code error, Protocol::socket socket) {
      is_accepting = false;
      // Usually a lack of file descriptors, so an immediate retry would fail too.
      if (error) return std::this_thread::sleep_for(50ms);
      if (!MakeRoom()) return Reject503(socket.native_handle());
      try {
        sessions.emplace_back(socket.release(), serve);
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
        // There is no thread for it, so it is closed.
      }
    });
  }
};

}  // namespace

struct Listener::Parts {
  asio::io_context io{1};
  std::list<Port> ports;
  std::filesystem::path socket_file;
};

Listener::Listener() : parts_(std::make_unique<Parts>()) {}

Listener::~Listener() {
  std::error_code ignored;
  std::filesystem::remove(parts_->socket_file, ignored);
  for (Port& port : parts_->ports) {
    shutdown(port.acceptor.native_handle(), SHUT_RDWR);
    for (const Session& session : port.sessions) session.ShutDown(SHUT_RD);
  }
  // Long enough to say that work was cancelled, but not for a slow download.
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  for (Port& port : parts_->ports) {
    for (const Session& session : port.sessions) {
      while (!session.IsOver() && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(5ms);
      session.ShutDown(SHUT_RDWR);
    }
  }
}

std::string Listener::ListenForHttp(const std::string& address, int port,
                                    std::size_t max_connections, Serve serve) {
  try {
    asio::ip::tcp::endpoint endpoint(asio::ip::make_address(address),
                                     static_cast<std::uint16_t>(port));
    parts_->ports.push_back(
        {{parts_->io, Protocol::endpoint(endpoint)}, max_connections, std::move(serve)});
    auto& acceptor = parts_->ports.back().acceptor;
    // Connections inherit it. Nagle's algorithm would delay the end of each response.
    acceptor.set_option(asio::ip::tcp::no_delay(true));
    auto size = static_cast<socklen_t>(endpoint.capacity());
    getsockname(acceptor.native_handle(), endpoint.data(), &size);
    return fmt::format("http://{}:{}", endpoint.address().is_v6() ? "[" + address + "]" : address,
                       endpoint.port());
  } catch (const boost::system::system_error& error) {
    Fail(ErrorKind::kUnavailable, "cannot listen on {} port {}: {}; see --address and --port",
         address, port, error.code().message());
  }
}

void Listener::ListenAt(const std::filesystem::path& socket, const std::filesystem::path& like,
                        Serve serve) {
  std::filesystem::remove(socket);
  const SocketName name(socket);
  // Nobody can connect before it listens, by when its permissions are right.
  const Protocol::endpoint endpoint = asio::local::stream_protocol::endpoint(name.text());
  parts_->ports.push_back({{parts_->io, endpoint.protocol()}, SIZE_MAX, std::move(serve)});
  auto& acceptor = parts_->ports.back().acceptor;
  acceptor.bind(endpoint);
  CopyPermissions(like, socket);
  acceptor.listen();
  parts_->socket_file = socket;
}

void Listener::RunUntil(const std::function<bool()>& is_over) {
  while (!is_over()) {
    for (Port& port : parts_->ports) {
      port.sessions.remove_if(std::mem_fn(&Session::IsOver));
      port.Accept();
    }
    parts_->io.restart();
    parts_->io.run_one_for(100ms);
  }
}

}  // namespace ostraca

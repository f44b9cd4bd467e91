#include "server/http/connection.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <chrono>
#include <utility>

#include "base/clock.h"
#include "base/frames.h"
#include "base/text.h"
#include "server/http/auth.h"

namespace ostraca {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Clock = std::chrono::steady_clock;
using Protocol = asio::generic::stream_protocol;
using Parser = http::request_parser<http::string_body>;

constexpr std::uint32_t kLargestHead = 16 << 10U;
constexpr std::uint64_t kMib = std::uint64_t{1} << 20U;
constexpr double kSlowestBytesPerSecond = 32 << 10U;
constexpr auto kStalledAfter = std::chrono::seconds(2);

struct Disconnected : std::exception {};

struct BodyReservation {
  explicit BodyReservation(HttpContext& server) : context(server) {}
  BodyReservation(const BodyReservation&) = delete;
  BodyReservation& operator=(const BodyReservation&) = delete;
  ~BodyReservation() { context.body_bytes -= charged; }

  HttpContext& context;
  std::uint64_t charged = 0;
  std::string body;
};

HttpHead ParseHead(const http::request_header<>& header, std::optional<uid_t> peer_user) {
  const std::string target(header.target());
  const std::size_t mark = std::min(target.find('?'), target.size());
  HttpHead head{std::string(header.method_string()), target.substr(0, mark),
                target.substr(std::min(mark + 1, target.size()))};
  head.version = header.version();
  head.peer_user = peer_user;
  if (head.method == "HEAD") head.method = "GET";
  for (const auto& field : header) {
    const auto [entry, is_first] =
        head.headers.try_emplace(AsciiLower(std::string(field.name_string())));
    entry->second.append(is_first ? "" : ", ").append(std::string(field.value()));
  }
  return head;
}

// Beast has timeouts only for asynchronous calls, so each step is started as one and then awaited.
class Connection {
 public:
  Connection(int socket, IdleMark& idle, HttpContext& context)
      : context_(context),
        idle_(idle),
        peer_user_(LookUpPeerUser(socket)),
        stream_(io_, Protocol(AF_INET, IPPROTO_TCP), dup(socket)) {
    buffer_.reserve(64 << 10U);
  }

  // False if no further request can follow.
  bool Exchange() {
    Parser parser;
    parser.header_limit(kLargestHead);
    parser.body_limit(context_.limits.max_body_mib * kMib);
    HttpResponse response;
    try {
      stream_.expires_at(FirstDeadline());
      Receive(Clock::now(),
              [&](auto done) { http::async_read_header(stream_, buffer_, parser, done); });
      const HttpResponder respond = context_.server(ParseHead(parser.get(), peer_user_));
      const HttpBody body = ReadBody(parser);
      response = respond(body, [this] { return HasHungUp(stream_.socket().native_handle()); });
    } catch (const Disconnected&) {
      return false;
    } catch (const std::exception& failure) {
      response = ResponseTo(failure);
    }
    const bool keep_alive = parser.is_done() && parser.keep_alive();
    const bool is_sent =
        Send(std::move(response), keep_alive, parser.get().method() == http::verb::head);
    if (is_sent && !parser.is_done()) Linger();
    return is_sent && keep_alive;
  }

 private:
  beast::error_code Run(const auto& start) {
    beast::error_code result;
    start([&](beast::error_code error, std::size_t bytes) {
      result = error;
      moved_bytes_ = bytes;
    });
    io_.restart();
    io_.run();
    return result;
  }

  // Each byte transferred extends the deadline, up to the idle limit from now. So a client that
  // trickles is disconnected, however fast it was before.
  [[nodiscard]] Clock::time_point Extend(Clock::time_point deadline, std::size_t bytes) const {
    return std::min<Clock::time_point>(
        deadline + Seconds(static_cast<double>(bytes) / kSlowestBytesPerSecond), FirstDeadline());
  }

  [[nodiscard]] Clock::time_point FirstDeadline() const {
    return Clock::now() + Seconds(context_.limits.idle_seconds);
  }

  // The connection counts as idle from `idle_from` until something has arrived.
  void Receive(Clock::time_point idle_from, const auto& start) {
    idle_ = idle_from;
    const beast::error_code error = Run(start);
    idle_ = kBusy;
    if (!error) return;
    if (error == http::error::body_limit) {
      throw HttpError(
          413, ErrorKind::kUsage,
          fmt::format("a request may have up to {} MiB; add larger files with the command",
                      context_.limits.max_body_mib));
    }
    if (error == http::error::header_limit)
      throw HttpError(431, ErrorKind::kUsage, "a request's head may have up to 16 KiB");
    if (error.category() != make_error_code(http::error::bad_method).category() ||
        error == http::error::end_of_stream || error == http::error::partial_message)
      throw Disconnected();
    Fail(ErrorKind::kUsage, "not HTTP: {}", error.message());
  }

  // Counts the bytes that have arrived, not those that were announced. Small bodies always have
  // room.
  void Charge(BodyReservation& reservation, std::uint64_t size) const {
    if (size < kMib || size <= reservation.charged) return;
    const std::uint64_t total = context_.body_bytes +=
        size - std::exchange(reservation.charged, size);
    if (total > 2 * context_.limits.max_body_mib * kMib)
      Fail(ErrorKind::kUnavailable, "too many large requests at once; try again");
  }

  HttpBody ReadBody(Parser& parser) {
    const auto reservation = std::make_shared<BodyReservation>(context_);
    if (!parser.is_done() && beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      constexpr std::string_view kGoOn = "HTTP/1.1 100 Continue\r\n\r\n";
      send(stream_.socket().native_handle(), kGoOn.data(), kGoOn.size(), MSG_NOSIGNAL);
    }
    for (auto deadline = FirstDeadline(); !parser.is_done();
         deadline = Extend(deadline, moved_bytes_)) {
      stream_.expires_at(deadline);
      Receive(Clock::now() + kStalledAfter,
              [&](auto done) { http::async_read_some(stream_, buffer_, parser, done); });
      Charge(*reservation, parser.get().body().size());
    }
    reservation->body = std::move(parser.get().body());
    return {reservation, &reservation->body};
  }

  bool Send(HttpResponse response, bool keep_alive, bool head_only) {
    http::response<http::string_body> message;
    message.result(response.status);
    // Whatever is in an answer, a browser is neither to keep it nor to run it.
    message.set(http::field::cache_control, "no-store");
    message.set("X-Content-Type-Options", "nosniff");
    message.set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    message.set("Cross-Origin-Resource-Policy", "same-origin");
    for (const auto& [name, value] : response.headers) message.set(name, value);
    message.keep_alive(keep_alive);
    message.content_length(response.body.size());
    if (!head_only) message.body() = std::move(response.body);
    http::response_serializer<http::string_body> serializer(message);
    for (auto deadline = FirstDeadline(); !serializer.is_done();
         deadline = Extend(deadline, moved_bytes_)) {
      stream_.expires_at(deadline);
      if (Run([&](auto done) { http::async_write_some(stream_, serializer, done); })) return false;
    }
    return true;
  }

  // Closing with bytes unread would reset the connection, and the client would lose the answer.
  void Linger() {
    shutdown(stream_.socket().native_handle(), SHUT_WR);
    stream_.expires_after(std::chrono::seconds(2));
    std::array<char, 16384> ignored{};
    while (!Run([&](auto done) { stream_.async_read_some(asio::buffer(ignored), done); })) continue;
  }

  HttpContext& context_;
  IdleMark& idle_;
  std::optional<uid_t> peer_user_;
  std::size_t moved_bytes_ = 0;  // By the last step.
  asio::io_context io_{1};
  beast::basic_stream<Protocol, asio::io_context::executor_type> stream_;
  beast::flat_buffer buffer_{std::size_t{1} << 20U};
};

}  // namespace

void ServeHttp(int socket, IdleMark& idle, HttpContext& context) {
  Connection connection(socket, idle, context);
  while (connection.Exchange()) continue;
}

}  // namespace ostraca

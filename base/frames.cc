#include "base/frames.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <span>

namespace ostraca {
namespace {

// `move` is send or recv, either of which may stop short.
template <class Byte>
bool Transfer(auto move, int socket, std::span<Byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t moved = move(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(moved));
  }
  return true;
}

}  // namespace

bool SendFrame(int socket, std::string_view message) {
  const std::size_t size = message.size();
  return Transfer(send, socket, std::as_bytes(std::span(&size, 1))) &&
         Transfer(send, socket, std::span(message));
}

std::optional<std::string> ReceiveFrame(int socket) {
  // A larger length means that the peer speaks some other protocol.
  constexpr std::size_t kMaxBytes = std::size_t{64} << 30U;
  std::size_t size = 0;
  const std::span<std::byte> prefix = std::as_writable_bytes(std::span(&size, 1));
  if (!Transfer(recv, socket, prefix) || size > kMaxBytes) return std::nullopt;
  std::string message(size, 0);
  if (!Transfer(recv, socket, std::span(message))) return std::nullopt;
  return message;
}

bool HasHungUp(int socket) {
  pollfd state{socket, POLLRDHUP, 0};
  return poll(&state, 1, 0) > 0;
}

}  // namespace ostraca

#include "indexer/channel.h"

#include <sys/socket.h>

#include <cerrno>
#include <span>

#include "base/binary.h"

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

bool SendMessage(int socket, const std::string& message) {
  const std::size_t size = message.size();
  return Transfer(send, socket, std::as_bytes(std::span(&size, 1))) &&
         Transfer(send, socket, std::span(message));
}

template <class Message>
std::optional<Message> Receive(int socket) {
  std::size_t size = 0;
  if (!Transfer(recv, socket, std::span<std::byte>(std::as_writable_bytes(std::span(&size, 1)))))
    return std::nullopt;
  std::string message(size, 0);
  if (!Transfer(recv, socket, std::span(message))) return std::nullopt;
  return FromBinary<Message>(std::move(message));
}

}  // namespace

bool Send(int socket, const Weights& weights) { return SendMessage(socket, ToBinary(weights)); }
bool Send(int socket, const ExtractRequest& request) {
  return SendMessage(socket, ToBinary(request));
}
bool Send(int socket, const WorkerReply& reply) { return SendMessage(socket, ToBinary(reply)); }
std::optional<Weights> ReceiveWeights(int socket) { return Receive<Weights>(socket); }
std::optional<ExtractRequest> ReceiveRequest(int socket) { return Receive<ExtractRequest>(socket); }
std::optional<WorkerReply> ReceiveReply(int socket) { return Receive<WorkerReply>(socket); }

}  // namespace ostraca

#include "indexer/channel.h"

#include <utility>

#include "base/binary.h"
#include "base/frames.h"

namespace ostraca {
namespace {

template <class Message>
std::optional<Message> Receive(int socket) {
  std::optional<std::string> message = ReceiveFrame(socket);
  if (!message) return std::nullopt;
  return FromBinary<Message>(std::move(*message));
}

}  // namespace

bool Send(int socket, const Weights& weights) { return SendFrame(socket, ToBinary(weights)); }
bool Send(int socket, const ExtractRequest& request) {
  return SendFrame(socket, ToBinary(request));
}
bool Send(int socket, const WorkerReply& reply) { return SendFrame(socket, ToBinary(reply)); }
std::optional<Weights> ReceiveWeights(int socket) { return Receive<Weights>(socket); }
std::optional<ExtractRequest> ReceiveRequest(int socket) { return Receive<ExtractRequest>(socket); }
std::optional<WorkerReply> ReceiveReply(int socket) { return Receive<WorkerReply>(socket); }

}  // namespace ostraca

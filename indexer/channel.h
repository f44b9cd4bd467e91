#pragma once

// The protocol between the program and a worker process. The program sends the Weights once, and
// then an ExtractRequest for each file, which the worker answers with a WorkerReply.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/binary.h"
#include "base/error.h"
#include "base/frames.h"
#include "features/features.h"
#include "features/versions.h"

namespace ostraca {

// The file descriptor of the worker's end of the socket.
inline constexpr int kWorkerSocket = 3;

struct WorkerReply {
  std::string feature_version = FormatFeatureVersion(Kind::kSherd);
  std::vector<Features> features;  // Empty if it failed.
  ErrorKind error_kind = ErrorKind::kBadInput;
  std::string error;
  OSTRACA_FIELDS(feature_version, features, error_kind, error)
};

// Returns false if the other side has gone.
template <class Message>
[[nodiscard]] bool SendMessage(int socket, const Message& message) {
  return SendFrame(socket, ToBinary(message));
}

// Returns nullopt if the other side has gone.
template <class Message>
[[nodiscard]] std::optional<Message> ReceiveMessage(int socket) {
  std::optional<std::string> frame = ReceiveFrame(socket);
  if (!frame) return std::nullopt;
  return FromBinary<Message>(std::move(*frame));
}

}  // namespace ostraca

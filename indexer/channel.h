#pragma once

// The messages between the program and its worker, on a socket: the weights, and then requests
// and replies in turn.

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "features/features.h"
#include "features/scan/extract.h"
#include "features/segmentation/weights.h"
#include "features/versions.h"

namespace ostraca {

// Where a worker finds its end of the socket.
inline constexpr int kWorkerSocket = 3;

struct WorkerReply {
  std::string stamp = MakeStamp(Kind::kSherd);
  std::vector<Features> features;  // Empty if it failed.
  ErrorKind error_kind = ErrorKind::kBadInput;
  std::string error;
  OSTRACA_FIELDS(stamp, features, error_kind, error)
};

// False, or none, if the other side has gone.
[[nodiscard]] bool Send(int socket, const Weights& weights);
[[nodiscard]] bool Send(int socket, const ExtractRequest& request);
[[nodiscard]] bool Send(int socket, const WorkerReply& reply);
[[nodiscard]] std::optional<Weights> ReceiveWeights(int socket);
[[nodiscard]] std::optional<ExtractRequest> ReceiveRequest(int socket);
[[nodiscard]] std::optional<WorkerReply> ReceiveReply(int socket);

}  // namespace ostraca

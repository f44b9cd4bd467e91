#pragma once

#include <sys/types.h>

#include <optional>

namespace ostraca {

// The user whose process has the other end of a TCP connection, from sock_diag(7). None if that end
// is on another machine, or has been closed.
[[nodiscard]] std::optional<uid_t> LookUpPeerUser(int socket);

}  // namespace ostraca

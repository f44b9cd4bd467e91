#pragma once

// Who may use the API.

#include <sys/types.h>

#include <optional>

#include "server/http/http.h"
#include "server/settings.h"
#include "service/context.h"

namespace ostraca {

// Whether only this machine can reach the server, as far as its settings tell.
[[nodiscard]] bool IsLocalOnly(const HttpSettings& settings);

// Refuses a Host header that is not the server's, against DNS rebinding.
void CheckHost(const HttpHead& head, const HttpSettings& settings);

// Refuses cross-origin requests from browsers.
void CheckOrigin(const HttpHead& head, const HttpSettings& settings);

// The holder of the request's token. Without one, an editor; but only for a user of this machine
// who may write to the archive's folder, with no sign of a proxy, and until the first token is
// made.
[[nodiscard]] Caller Authenticate(const HttpHead& head, const HttpSettings& settings,
                                  const Archive& archive);

// The user whose process has the other end of a TCP connection, from sock_diag(7). None if that end
// is on another machine, or has been closed.
[[nodiscard]] std::optional<uid_t> LookUpPeerUser(int socket);

}  // namespace ostraca

#pragma once

// Who may use the API.

#include <string>

#include "server/http/http.h"
#include "server/settings.h"
#include "service/service.h"

namespace ostraca {

// Whether only this machine can reach the server, as far as its settings tell.
[[nodiscard]] bool IsLocalOnly(const HttpSettings& settings);

// Refuses a name that is not the server's, by which a web page could get at it as its own.
void CheckHost(const HttpHead& head, const HttpSettings& settings);

// Refuses what a browser sends for a page that is not the server's.
void CheckOrigin(const HttpHead& head, const HttpSettings& settings);

// The holder of the request's token. Without one, an editor; but only for a user of this machine
// who may write to the archive's folder, with no sign of a proxy, and until the first token is
// made.
[[nodiscard]] Caller CallerOf(const HttpHead& head, const HttpSettings& settings,
                              const Archive& archive);

}  // namespace ostraca

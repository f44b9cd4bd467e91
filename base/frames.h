#pragma once

// Length-prefixed messages on a socket between two of the program's own processes.

#include <optional>
#include <string>
#include <string_view>

namespace ostraca {

// False, or none, if the other side has gone.
[[nodiscard]] bool SendFrame(int socket, std::string_view message);
[[nodiscard]] std::optional<std::string> ReceiveFrame(int socket);

// Whether the peer has shut down its side for writing.
[[nodiscard]] bool HasHungUp(int socket);

}  // namespace ostraca

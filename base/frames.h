#pragma once

// Messages on a socket between two of the program's own processes: a length, and then the bytes.

#include <optional>
#include <string>
#include <string_view>

namespace ostraca {

// False, or none, if the other side has gone.
[[nodiscard]] bool SendFrame(int socket, std::string_view message);
[[nodiscard]] std::optional<std::string> ReceiveFrame(int socket);

// Whether the other side has said that it will send no more.
[[nodiscard]] bool HasHungUp(int socket);

}  // namespace ostraca

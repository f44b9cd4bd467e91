#pragma once

#include <fmt/chrono.h>

#include <chrono>
#include <ctime>
#include <string>

namespace ostraca {

[[nodiscard]] inline std::chrono::milliseconds Seconds(double seconds) {
  return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

// Such as 2031-05-04T02:30:00Z.
[[nodiscard]] inline std::string UtcText(std::time_t time = std::time(nullptr)) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(time));
}

}  // namespace ostraca

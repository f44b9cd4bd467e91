#pragma once

#include <ctime>
#include <string>

namespace ostraca {

// Such as 2031-05-04T02:30:00Z.
[[nodiscard]] std::string UtcText(std::time_t time = std::time(nullptr));

}  // namespace ostraca

#pragma once

#include <atomic>
#include <chrono>

namespace ostraca {

// Since when a connection has been waiting for its client; kBusy if it is not.
using IdleMark = std::atomic<std::chrono::steady_clock::time_point>;
inline constexpr auto kBusy = std::chrono::steady_clock::time_point::max();

}  // namespace ostraca

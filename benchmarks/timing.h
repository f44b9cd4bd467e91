#pragma once

#include <chrono>

namespace ostraca {

[[nodiscard]] double MeasureSeconds(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  static_cast<void>(work());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace ostraca

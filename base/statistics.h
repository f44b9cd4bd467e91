#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ostraca {

// The value that `fraction` (0 to 1) of the values lie below, or zero if there are none.
template <class T>
[[nodiscard]] T Quantile(std::vector<T> values, double fraction) {
  if (values.empty()) return T{};
  const auto nth = values.begin() +
                   static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace ostraca

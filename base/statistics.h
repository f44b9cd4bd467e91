#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ostraca {

// The value that `share` (0 to 1) of the values lie below, or zero if there are none.
template <class T>
[[nodiscard]] T Quantile(std::vector<T> values, double share) {
  if (values.empty()) return T{};
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace ostraca

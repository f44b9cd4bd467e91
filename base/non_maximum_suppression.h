#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace ostraca {

// Greedy non-maximum suppression: going from the highest `score` down, keeps each item for which
// `is_near(kept, item)` holds of none that has been kept, up to `max_count`. Ties keep their order.
template <class Item>
[[nodiscard]] std::vector<Item> SuppressNonMaxima(std::vector<Item> items, std::size_t max_count,
                                                  const auto& is_near) {
  std::ranges::stable_sort(items, std::greater(), &Item::score);
  std::vector<Item> kept;
  for (Item& item : items) {
    if (kept.size() == max_count) break;
    if (std::ranges::none_of(kept, [&](const Item& other) { return is_near(other, item); }))
      kept.push_back(std::move(item));
  }
  return kept;
}

}  // namespace ostraca

#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace ostraca {

// What each stage of a search kept, in order, so that its recall can be measured alone.
struct SearchTrace {
  struct Stage {
    std::string name;
    std::vector<std::uint64_t> keys;  // Of the candidates' records, best first. One may recur.
  };
  std::vector<Stage> stages;
};

// Appends a stage to `trace`, unless that is null.
template <class Item>
void RecordStage(SearchTrace* trace, const char* name, const std::vector<Item>& items) {
  if (trace == nullptr) return;
  std::vector<Item> sorted = items;
  std::ranges::stable_sort(sorted, std::ranges::greater(), &Item::score);
  trace->stages.push_back({name});
  for (const Item& item : sorted) trace->stages.back().keys.push_back(item.found.key);
}

}  // namespace ostraca

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ostraca {

// What each stage of a search kept, in order, so that its recall can be measured alone.
struct SearchTrace {
  struct Stage {
    std::string name;                 // "retrieve", "verify" or "rerank".
    std::vector<std::uint64_t> keys;  // Of the candidates' records, best first. One may recur.
  };
  std::vector<Stage> stages;
};

}  // namespace ostraca

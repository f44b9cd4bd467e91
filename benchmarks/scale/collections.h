#pragma once

// Seeded collections, each grown from the last. An interrupted build resumes.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/source.h"
#include "tests/support/reliefs.h"

namespace ostraca {

// Sherd i carries design i / kSherdsOfDesign, and is a copy of sherd i % Sizes::sherds.
inline constexpr std::size_t kSherdsOfDesign = 10;

struct Sizes {
  std::size_t sherds = 1000;   // There is also a tenth of this.
  std::size_t multiple = 100;  // The largest collection has this many times as many.
  std::size_t reliefs = 100;   // And a tenth.

  [[nodiscard]] std::size_t Most() const { return multiple * sherds; }
  [[nodiscard]] std::size_t Designs() const { return sherds / kSherdsOfDesign; }
  // This many designs are in no archive, and the next as many are in every archive. Even the
  // smallest has the sherds of both groups.
  [[nodiscard]] std::size_t Unseen() const {
    return std::min<std::size_t>(20, (Designs() / 10 + 1) / 2);
  }
};

struct Collections {
  Sizes sizes;

  std::filesystem::path few_designs;  // As `small`, with a tenth of the designs.
  std::filesystem::path small;
  std::filesystem::path medium;
  // Its further sherds are noisy copies, without height maps or surface features.
  std::filesystem::path large;
  // By their numbers of sherds: `small`, `medium`, each tenfold of that below `large`, and `large`.
  std::map<std::size_t, std::filesystem::path> by_sherds;
  std::filesystem::path few_reliefs;
  std::filesystem::path reliefs;
  std::vector<MotifLabel> motifs;
};

[[nodiscard]] Collections MakeCollections(const std::filesystem::path& folder, const Sizes& sizes);

[[nodiscard]] std::string DesignId(std::size_t number);
[[nodiscard]] std::string SherdId(std::size_t number);
[[nodiscard]] NamedBytes MakeDesignFile(std::size_t number);
[[nodiscard]] NamedBytes MakeSherdFile(std::size_t number);

}  // namespace ostraca

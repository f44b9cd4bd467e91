#pragma once

// Seeded collections, each grown from the last. Making them carries on where it was stopped.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/source.h"
#include "tests/support/reliefs.h"

namespace ostraca {

// Sherd i carries design i / kSherdsOfDesign.
inline constexpr std::size_t kSherdsOfDesign = 10;

struct Sizes {
  std::size_t sherds = 10'000;  // There is also a tenth of this, and ten times it.
  std::size_t reliefs = 300;    // And a tenth.

  [[nodiscard]] std::size_t Designs() const { return sherds / kSherdsOfDesign; }
  // The first designs are in no archive, and as many after them are in all. The smallest has the
  // sherds of both.
  [[nodiscard]] std::size_t Unseen() const {
    return std::min<std::size_t>(20, (Designs() / 10 + 1) / 2);
  }
};

struct Collections {
  Sizes sizes;
  // Its sherds are then hidden among the simulated ones.
  std::optional<std::filesystem::path> data;
  std::filesystem::path few_designs;  // As `small`, with a tenth of the designs.
  std::filesystem::path small;
  std::filesystem::path medium;
  // Nine tenths of its sherds are copies with disturbed patterns, and no heights or shapes.
  std::filesystem::path large;
  std::filesystem::path few_reliefs;
  std::filesystem::path reliefs;
  std::vector<Instance> motifs;
};

[[nodiscard]] Collections MakeCollections(const std::filesystem::path& folder, const Sizes& sizes,
                                          const std::optional<std::filesystem::path>& data);

[[nodiscard]] std::string DesignId(std::size_t number);
[[nodiscard]] std::string SherdId(std::size_t number);
[[nodiscard]] NamedBytes DesignNumbered(std::size_t number);
[[nodiscard]] NamedBytes SherdNumbered(std::size_t number);

// A copy that shares the files which never change.
void CloneArchive(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace ostraca

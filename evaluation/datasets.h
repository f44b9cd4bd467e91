#pragma once

// Readers of the labelled data sets that tests and benchmarks share.

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "geometry/raw_surface.h"
#include "io/source.h"

namespace ostraca {

// The ground truth for one instance of a motif, in the coordinates of its object's file.
struct MotifLabel {
  std::string motif;
  std::string object;
  FilePoint centre{};
  double radius = 0;
  std::string tier;  // The group of motifs that it is reported in.
};

// Reads a table with the columns motif, object, x, y, z, radius and, if `has_tiers`, tier.
[[nodiscard]] std::vector<MotifLabel> ReadMotifLabels(const std::filesystem::path& table,
                                                      bool has_tiers = true);

// Pairs of a sherd's id (its file name without folders or extension) and its true design.
using SherdLabels = std::vector<std::pair<std::string, std::string>>;
[[nodiscard]] SherdLabels ReadSherdLabels(const std::filesystem::path& table);

// Every file of a folder, sorted by name.
[[nodiscard]] std::vector<NamedBytes> ReadFolderFiles(const std::filesystem::path& folder);

}  // namespace ostraca

#pragma once

// Which files make up the index of a shelf.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"
#include "store/index/coarse_quantizer.h"
#include "store/index/index_spec.h"

namespace ostraca {

struct ShardFile {
  std::string sha256;
  std::uint64_t after = 0;  // It covers the serials above this, up to `through`.
  std::uint64_t through = 0;
  std::size_t objects = 0;
  std::size_t vectors = 0;
  OSTRACA_FIELDS(sha256, after, through, objects, vectors)
};

struct IndexManifest {
  std::string stamp;
  std::vector<ShardFile> shards;
  std::string codebook;  // Its SHA-256, unless there has been no training.
  // How many vectors and objects there were then, and the last serial of those.
  std::size_t trained_on = 0;
  std::size_t trained_objects = 0;
  std::uint64_t trained_through = 0;
  OSTRACA_FIELDS(stamp, shards, codebook, trained_on, trained_objects, trained_through)

  [[nodiscard]] std::uint64_t Through() const { return shards.empty() ? 0 : shards.back().through; }
};

// It has no shards if they were made from vectors of another version.
[[nodiscard]] IndexManifest ReadManifest(const Archive& archive, const IndexSpec& spec);
[[nodiscard]] CoarseQuantizer ReadCodebook(const Archive& archive, const IndexSpec& spec,
                                           const IndexManifest& manifest);
// Swaps it in, with its codebook if that is new, and deletes the files that it does not name.
void WriteManifest(Archive& archive, const IndexSpec& spec, IndexManifest manifest,
                   const CoarseQuantizer* trained);

[[nodiscard]] FileStore ShardFiles(const ArchiveFolder& folder, const std::string& spec);

// The searchable serials above `after`, up to `through`.
[[nodiscard]] std::vector<std::uint64_t> SerialsIn(const Archive& archive, const IndexSpec& spec,
                                                   std::uint64_t after,
                                                   std::uint64_t through = UINT64_MAX);

}  // namespace ostraca

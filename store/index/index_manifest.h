#pragma once

// Which files make up an index. It is stored as JSON, where segments are called shards and the
// coarse quantiser the codebook.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"
#include "store/index/coarse_quantizer.h"
#include "store/index/index_spec.h"

namespace ostraca {

struct StoredSegment {
  std::string sha256;
  std::uint64_t after = 0;  // It covers the serials above this, up to `through`.
  std::uint64_t through = 0;
  std::size_t objects = 0;
  std::size_t vectors = 0;
  OSTRACA_FIELDS(sha256, after, through, objects, vectors)
};

struct IndexManifest {
  std::string stamp;
  std::vector<StoredSegment> shards;
  std::string codebook;  // The quantiser's SHA-256, or empty if none was trained.
  // At the last training: the number of vectors, the number of objects, and the highest serial.
  std::size_t trained_on = 0;
  std::size_t trained_objects = 0;
  std::uint64_t trained_through = 0;
  OSTRACA_FIELDS(stamp, shards, codebook, trained_on, trained_objects, trained_through)

  [[nodiscard]] std::uint64_t LastSerial() const {
    return shards.empty() ? 0 : shards.back().through;
  }
};

// It has no segments if they were made from vectors of another feature version.
[[nodiscard]] IndexManifest ReadManifest(const Archive& archive, const IndexSpec& spec);
[[nodiscard]] CoarseQuantizer ReadQuantizer(const Archive& archive, const IndexSpec& spec,
                                            const IndexManifest& manifest);
// Commits it, with the quantiser if one was just `trained`, and deletes the files it does not name.
void WriteManifest(Archive& archive, const IndexSpec& spec, IndexManifest manifest,
                   const CoarseQuantizer* trained);

[[nodiscard]] FileStore SegmentFiles(const ArchiveFolder& folder, const std::string& index);

// The searchable serials above `after`, up to `through`.
[[nodiscard]] std::vector<std::uint64_t> ListSerials(const Archive& archive, const IndexSpec& spec,
                                                     std::uint64_t after,
                                                     std::uint64_t through = UINT64_MAX);

}  // namespace ostraca

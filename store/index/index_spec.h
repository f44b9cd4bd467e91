#pragma once

// The sets of vectors that are indexed, and what their ids say.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "features/pattern/local_features.h"
#include "io/source.h"
#include "store/archive.h"

namespace ostraca {

// Each has an index of its own, so that a museum's many sherds do not crowd out its few reliefs.
struct IndexSpec {
  Kind kind;
  DescriptorType content;

  [[nodiscard]] std::string Name() const;
  [[nodiscard]] int Dimensions() const;
  [[nodiscard]] Artefact Source() const {
    return content == DescriptorType::kPattern ? Artefact::kPattern : Artefact::kShape;
  }
};

[[nodiscard]] std::vector<IndexSpec> ListIndexes(Collection collection);

// An extraction's serial, and in the low bits which of its vectors is meant.
using VectorId = std::int64_t;

// Whether an extraction may be found, by its serial.
using SerialFilter = std::function<bool(std::uint64_t)>;

struct Vectors {
  std::vector<VectorId> ids;
  Codes codes;
};

[[nodiscard]] Vectors LoadVectors(const Archive& archive, DescriptorType content,
                                  std::uint64_t serial);

[[nodiscard]] std::uint64_t SerialOf(VectorId id);
// A pattern's patch rides in its id, so that voting reads nothing but the index.
[[nodiscard]] Keypoint UnpackKeypoint(VectorId id);
// The number of a shape's place.
[[nodiscard]] std::uint32_t PlaceOf(VectorId id);

}  // namespace ostraca

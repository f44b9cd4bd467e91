#pragma once

// The height map and curves of an object or of a file, as pictures.

#include <vector>

#include "service/lookup.h"
#include "service/objects.h"

namespace ostraca {

struct SegmentResult {
  std::vector<Summary> objects;
  double mask_mm_per_px = kHeightMapMmPerPx;
  std::vector<NamedBytes> pictures;
  OSTRACA_FIELDS(objects, mask_mm_per_px, pictures)
};

[[nodiscard]] SegmentResult SegmentScan(const Context& context, const ObjectRef& subject);
// A file needs no archive to be segmented.
[[nodiscard]] SegmentResult SegmentFile(const ObjectRef& subject, const TaskContext& task);

inline constexpr OperationId<ObjectRef, SegmentResult> kSegment{"segment"};

}  // namespace ostraca

#pragma once

// Objects and designs as pictures, or as what a client needs to draw them for itself.

#include "render/vector_overlay.h"
#include "service/lookup.h"
#include "service/objects.h"

namespace ostraca {

struct PatternResult {
  Kind kind = Kind::kSherd;
  FlatPoint corner{};  // The top left one of its picture.
  double mm_per_px = kHeightMapMmPerPx;
  int columns = 0;
  int rows = 0;
  // A sherd's heights by rows, as signed little-endian 16-bit integers at no particular scale. They
  // run on a little beyond the outline.
  Bytes heights;
  Polygons outline;
  Polygons ridges;
  OSTRACA_FIELDS(kind, corner, mm_per_px, columns, rows, heights, outline, ridges)
};

struct MeshRequest {
  std::string name;
  std::size_t vertices = 500'000;  // It has no more than about this many.
  OSTRACA_FIELDS(name, vertices)
};

// A PNG file of up to 256 pixels each way, with no caption.
[[nodiscard]] NamedBytes Thumbnail(const Context& context, const NameRequest& request);

// A sherd or a drawing, laid flat.
[[nodiscard]] PatternResult ShowPattern(const Context& context, const ObjectRef& subject);

// A GLB file of an object's surfel pyramid, so that its cost does not grow with the original.
[[nodiscard]] NamedBytes LightMesh(const Context& context, const MeshRequest& request);

struct SegmentResult {
  std::vector<Summary> objects;
  double mask_mm_per_px = kHeightMapMmPerPx;
  std::vector<NamedBytes> pictures;
  OSTRACA_FIELDS(objects, mask_mm_per_px, pictures)
};

// The height map and curves of an object or of a file, as pictures.
[[nodiscard]] SegmentResult SegmentScan(const Context& context, const ObjectRef& subject);
// A file needs no archive to be segmented.
[[nodiscard]] SegmentResult SegmentFile(const ObjectRef& subject, const TaskContext& task);

inline constexpr OperationId<NameRequest, NamedBytes> kThumbnail{"thumbnail"};
inline constexpr OperationId<ObjectRef, PatternResult> kShowPattern{"pattern"};
inline constexpr OperationId<MeshRequest, NamedBytes> kMesh{"mesh"};
inline constexpr OperationId<ObjectRef, SegmentResult> kSegment{"segment"};

}  // namespace ostraca

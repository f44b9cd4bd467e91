#pragma once

// What a reconstructed design was made from. This is people's work, which no reindex changes.

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fields.h"
#include "geometry/sim2.h"
#include "store/archive.h"

namespace ostraca {

// One stroke of a sherd, on the reconstruction's drawing.
struct SavedStroke {
  std::uint64_t sherd = 0;
  std::string version;  // The fingerprint of the sherd's original.
  int piece = 1;
  Placement pose;
  // The point of the sherd at which the pose is surest, from the centre of its face.
  std::array<double, 2> anchor_mm{};
  std::vector<std::array<double, 2>> region;  // Likewise. If not empty, only this part is used.
  OSTRACA_FIELDS(sherd, version, piece, pose, anchor_mm, region)
};

// One of a reconstructed design's files, and the keys of the sherds that it shows.
struct DrawnVersion {
  std::string sha256;
  std::set<std::uint64_t> sherds;
  OSTRACA_FIELDS(sha256, sherds)
};

struct SavedReconstruction {
  std::uint64_t design = 0;
  std::vector<SavedStroke> strokes;  // A sherd's main stroke comes first.
  std::array<int, 2> size_px{};      // Of the mosaic, at kHeightMapMmPerPx.
  std::string made_with;             // The feature version of its sherds.
  std::string by;
  std::string at;
  // The last file that the program drew. Any other current file is taken to be retouched from it.
  DrawnVersion drawn;
  // The file that a person put in its place, while it has to give way since it shows a hidden
  // sherd.
  std::optional<DrawnVersion> retouched;
  OSTRACA_FIELDS(design, strokes, size_px, made_with, by, at, drawn, retouched)
};

[[nodiscard]] std::optional<SavedReconstruction> FindReconstruction(const Archive& archive,
                                                                    std::uint64_t design);
[[nodiscard]] std::vector<SavedReconstruction> ListReconstructions(const Archive& archive);

// The keys of the designs that were built from a sherd.
[[nodiscard]] std::vector<std::uint64_t> ListBuiltFrom(const Archive& archive, std::uint64_t sherd);

// Commits both, and then deletes the design's files that it no longer names. A new design must have
// its features. Returns it as stored.
Record StoreReconstruction(Archive& archive, const RecordWrite& design, SavedReconstruction saved);

// Appends to `edits`.
void EraseReconstruction(const SavedReconstruction& reconstruction, WriteBatch& edits);

// The visible designs that show any of these sherds, marked as held. They are to be stored with the
// commit that hides the sherds, and stay hidden until they have been drawn again.
[[nodiscard]] std::vector<RecordWrite> HideDesignsShowing(const Archive& archive,
                                                          const std::set<std::uint64_t>& sherds);

// Whether a design's current file shows a sherd that is on hold or removed.
[[nodiscard]] bool ShowsHiddenSherd(const Archive& archive, const Record& design);

// Whether any sherd that a design was built from is, so that its earlier files may show one.
[[nodiscard]] bool HasHiddenSherd(const Archive& archive, const Record& design);

}  // namespace ostraca

#pragma once

// The evidence for similar reliefs, and what was found on a surface.

#include <optional>
#include <string>
#include <vector>

#include "base/task_context.h"
#include "features/extracted_object.h"
#include "io/source.h"
#include "matching/surface/query_region.h"
#include "service/messages.h"

namespace ostraca {

// A marking where it lies on an object, which may be its own.
struct HitView {
  std::string name;  // Of its file, without the ending.
  std::vector<std::string> caption;
  const QueryRegion* marking;
  SurfelPyramid pyramid;
  LocalFrame disc;
  ScanMetadata findings;
  std::optional<FilePoint> up;  // In the file that the marking is of.
};

[[nodiscard]] PlacePicture ThumbnailOf(const HitView& sighting);

// A coloured mesh of each, and a contact sheet of them all, each turned to its marking's view.
[[nodiscard]] std::vector<NamedBytes> PicturesOfSightings(const std::string& query,
                                                          const std::vector<HitView>& sightings,
                                                          const TaskContext& job);

// The salient points and the segments of a middling level, from each side that shows anything.
[[nodiscard]] std::vector<NamedBytes> PicturesOfAnalysis(const std::string& id,
                                                         const SurfelPyramid& pyramid,
                                                         const ScanMetadata& findings);

}  // namespace ostraca

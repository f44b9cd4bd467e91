#pragma once

// The evidence for similar reliefs, and what was found on a surface.

#include <optional>
#include <string>
#include <vector>

#include "base/job.h"
#include "features/extract/part.h"
#include "features/source.h"
#include "query/similar/marking.h"
#include "service/messages.h"

namespace ostraca {

// A marking where it lies on an object, which may be its own.
struct Sighting {
  std::string name;  // Of its file, without the ending.
  std::vector<std::string> caption;
  const Marking* marking;
  Skin skin;
  Disc disc;
  Findings findings;
  std::optional<FilePoint> up;  // In the file that the marking is of.
};

[[nodiscard]] PlacePicture ThumbnailOf(const Sighting& sighting);

// A coloured mesh of each, and a contact sheet of them all, each turned to its marking's view.
[[nodiscard]] std::vector<NamedBytes> PicturesOfSightings(const std::string& query,
                                                          const std::vector<Sighting>& sightings,
                                                          const Job& job);

// The salient points and the segments of a middling level, from each side that shows anything.
[[nodiscard]] std::vector<NamedBytes> PicturesOfAnalysis(const std::string& id, const Skin& skin,
                                                         const Findings& findings);

}  // namespace ostraca

#pragma once

// The evidence for similar reliefs, and what was found on a surface.

#include "matching/surface/query_region.h"
#include "service/similar.h"

namespace ostraca {

// The query region as aligned on an object, which may be the query's own.
struct HitView {
  std::string name;  // Of its file, without the extension.
  std::vector<std::string> caption;
  const QueryRegion* region;
  SurfelPyramid pyramid;
  LocalFrame support;
  ScanMetadata findings;
  std::optional<FilePoint> up;  // In the frame of the query's file.
};

[[nodiscard]] PlacePicture DrawThumbnail(const HitView& view);

// A coloured mesh of each, and a contact sheet of them all, each rotated to match the query's view.
[[nodiscard]] std::vector<NamedBytes> DrawSimilarHits(const std::string& query,
                                                      const std::vector<HitView>& views,
                                                      const TaskContext& task);

// `views` are those of the marked region and then of each hit.
[[nodiscard]] NamedBytes DrawSimilarFigure(const SimilarResult& result, std::vector<HitView> views,
                                           const FigureRequest& request, const TaskContext& task);

// The salient points and the segments of a middle level, from each side that shows anything.
[[nodiscard]] std::vector<NamedBytes> DrawAnalysis(const std::string& id,
                                                   const SurfelPyramid& pyramid,
                                                   const ScanMetadata& findings);

}  // namespace ostraca

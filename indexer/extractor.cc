#include "indexer/extractor.h"

#include <utility>

#include "features/pattern/describe.h"

namespace ostraca {

std::vector<Features> ExtractFeatures(const ExtractRequest& request, const Segmenter& segmenter) {
  std::vector<Features> extracted;
  for (ExtractedObject& object : request.stored ? std::vector{*request.stored} : Extract(request)) {
    std::optional<Pattern> pattern;
    if (object.findings.kind != Kind::kRelief && request.mode != ExtractionMode::kShape) {
      // A drawing comes with its curves, and a stored object may still have valid ones.
      if (object.segmentation.curves.empty())
        object.segmentation = segmenter.Segment(object.segmentation.height_map);
      pattern = Describe(object);
    }
    extracted.push_back({std::move(object), std::move(pattern)});
  }
  return extracted;
}

}  // namespace ostraca

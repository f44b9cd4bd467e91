#pragma once

#include <vector>

#include "features/features.h"
#include "features/scan/extract.h"
#include "features/segmentation/segmenter.h"

namespace ostraca {

// The whole extraction pipeline, from a file's bytes to the features of each object in it:
//   1. read the file, split a tray and flatten each face to a height map (features/scan/), with
//      the surface features if the request asks for them (features/surface/);
//   2. segment the stamped curves (features/segmentation/);
//   3. compute the phase field, the local descriptors and the finish (features/pattern/).
// Reliefs stop after step 1. If the request carries a stored object, step 1 is skipped.
//
// A pure function that returns at least one object. Throws kBadInput or kNotAScan. It needs
// the image and mesh readers, so the product calls it only in the worker: see workers.h.
[[nodiscard]] std::vector<Features> ExtractFeatures(const ExtractRequest& request,
                                                    const Segmenter& segmenter);

}  // namespace ostraca

#pragma once

// From what a user marked, in a file's own coordinates, to a query on a surfel pyramid.

#include "query/surface/search.h"
#include "service/similar.h"
#include "store/curation/regions.h"

namespace ostraca {

struct ResolvedQuery {
  Record record;       // That of a file which is not stored has no key.
  SimilarQuery query;  // It has no sides if what was marked is featureless.
};

[[nodiscard]] ResolvedQuery ResolveQuery(const SimilarRequest& request, const Context& context);

// The request with the region's object and marking. Throws if that has been replaced since.
[[nodiscard]] SimilarRequest WithSavedRegion(const SavedRegion& region, SimilarRequest request,
                                             const Archive& archive);

// It has at least one side.
[[nodiscard]] ResolvedQuery ResolveExample(const Example& example, const Context& context);

}  // namespace ostraca

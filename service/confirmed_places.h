#pragma once

#include "query/scope.h"
#include "query/surface/query.h"
#include "service/context.h"
#include "store/curation/regions.h"

namespace ostraca {

// Makes the hits of a search with a saved region show each region that was confirmed with it, as it
// was confirmed. One that the search has not found is appended, without a score. The query's own
// examples are never hits.
void ShowConfirmedPlaces(const Context& context, const SavedRegion& saved,
                         const SimilarQuery& query, const Scope& scope, SurfaceCandidates& hits);

}  // namespace ostraca

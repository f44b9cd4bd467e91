#pragma once

// From what a user marked, in a file's own coordinates, to a query on a surfel pyramid.

#include "query/surface/search.h"
#include "service/similar.h"

namespace ostraca {

struct ResolvedQuery {
  Record record;       // That of a file which is not stored has no key.
  SimilarQuery query;  // It has no sides if what was marked is featureless.
};

[[nodiscard]] ResolvedQuery ResolveQuery(const SimilarRequest& request, const Context& context);

}  // namespace ostraca

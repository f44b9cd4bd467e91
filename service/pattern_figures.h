#pragma once

#include "service/search.h"

namespace ostraca {

// The evidence for `identify` and `find`, drawn as the request asks. `hits` are those of `result`.
void DrawHits(const Context& context, const SearchRequest& request, const LoadedObject& query,
              const std::vector<Hit>& hits, SearchResult& result);

}  // namespace ostraca

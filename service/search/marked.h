#pragma once

// From what a user marked, in a file's own coordinates, to a query on a skin.

#include <functional>

#include "base/job.h"
#include "indexer/workers.h"
#include "query/similar/search.h"
#include "service/messages.h"
#include "store/archive.h"

namespace ostraca {

struct Marked {
  Record record;       // That of a file which is not stored has no key.
  SimilarQuery query;  // It has no sides if what was marked is featureless.
};

// `workers` is called only if a file has to be read.
[[nodiscard]] Marked MarkedBy(const SimilarRequest& request, const Archive& archive,
                              const std::function<Workers&()>& workers, const Job& job);

}  // namespace ostraca

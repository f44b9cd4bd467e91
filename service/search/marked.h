#pragma once

// From what a user marked, in a file's own coordinates, to a query on a skin.

#include "base/task_context.h"
#include "query/surface/search.h"
#include "service/service.h"

namespace ostraca {

struct Marked {
  Record record;       // That of a file which is not stored has no key.
  SimilarQuery query;  // It has no sides if what was marked is featureless.
};

[[nodiscard]] Marked MarkedBy(const SimilarRequest& request, const Service& service);

}  // namespace ostraca

#pragma once

#include "benchmarks/scale/collections.h"
#include "store/archive.h"

namespace ostraca {

// Gives a collection a match graph of the true size, without the hours of comparing all pairs. Each
// sherd is registered with the dozen designs from its own on, and with four sherds of that design.
// Its copies get the same edges.
void FillGraph(Archive& archive, const Sizes& sizes);

}  // namespace ostraca

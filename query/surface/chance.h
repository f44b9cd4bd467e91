#pragma once

#include "query/surface/query.h"

namespace ostraca {

// Gives each place its E-value, and then lowers the scores of doubtful places on an object that has
// better ones, so that it does not crowd out the other objects. They must be distinct places.
void JudgeAgainstChance(SurfaceCandidates& places);

}  // namespace ostraca

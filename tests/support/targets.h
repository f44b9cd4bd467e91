#pragma once

#include "base/simd.h"
// That must come before any header of Highway. A loop that lacks this target runs the next best.
#define HWY_WANT_AVX3_DL
#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <functional>
#include <string>

namespace ostraca {

// Runs a check with each instruction set that this processor has.
inline void OnEachTarget(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(std::string(hwy::TargetName(target)));
    // With all that are older, whose bits are higher.
    hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(target - 1));
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace ostraca

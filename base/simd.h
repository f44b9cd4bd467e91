#pragma once

// Include this before Highway's headers. Highway compiles each inner loop for several instruction
// sets, and picks one at run time. SVE is disabled, since the loops need vectors of a fixed size.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#pragma once

// Comes before Highway's own headers. It builds each inner loop for several instruction sets, and
// picks one as the program runs. These are left out, since the loops are written for vectors of a
// known size, and of at most eight numbers.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

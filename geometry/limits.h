#pragma once

#include <cstdint>

namespace ostraca {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{4} << 30U;
inline constexpr std::uint64_t kMaxPoints = 100'000'000;
inline constexpr std::uint64_t kMaxFaces = 200'000'000;
inline constexpr std::uint64_t kMaxPixels = 200'000'000;

// Fewer points than this cannot describe even one motif.
inline constexpr std::uint64_t kMinPoints = 200;
// A query fragment may be a few vertices of a coarse mesh.
inline constexpr std::uint64_t kMinFragmentPoints = 30;

}  // namespace ostraca

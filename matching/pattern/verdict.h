#pragma once

#include <array>
#include <cstdint>

namespace ostraca {

// Most confident first. A match claims the same design, which need not be the same paddle.
enum class Verdict { kMatch, kUncertain, kNone };
constexpr auto EnumNames(Verdict /*tag*/) { return std::array{"match", "uncertain", "none"}; }

// Wrong hits reach different log-odds in each of these, so each has its own calibration.
enum class SearchKind : std::uint8_t {
  kIdentify,
  kFindDesign,
  kFindSherd,
  kIdentifyPart,
  kFindDesignPart,
  kFindSherdPart
};
constexpr auto EnumNames(SearchKind /*tag*/) {
  return std::array{"identify",         "find DESIGN",         "find SHERD",
                    "identify, marked", "find DESIGN, marked", "find SHERD, marked"};
}

// A pair's log-odds as the score that users see. It is positive, and 1 at even odds.
[[nodiscard]] double ToScore(double log_odds);

// The expected number of false hits, as in BLAST (Altschul et al. 1990): how many of `candidates`
// unrelated patterns would reach these log-odds.
[[nodiscard]] double EValue(double log_odds, SearchKind kind, double candidates);

[[nodiscard]] Verdict ClassifyEValue(double e_value);

}  // namespace ostraca

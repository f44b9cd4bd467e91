#pragma once

#include <string>
#include <string_view>

#include "io/source.h"

namespace ostraca {

// What is derived from a file, in the pieces that are stored and recomputed separately:
//
//   original ─ height map ─┬─ curves ─ pattern
//                          └─ shape
//
// The shape is made from the original, but depends on the kind and face that go with the height
// map.
enum class Artefact { kHeightMap, kCurves, kPattern, kShape };

// Raise a version whenever the code, defaults or stored layout of its artefact change. That
// artefact and those derived from it are then recomputed, and the others stay in use. The finish
// network also chooses the decorated side, so it belongs to the height map too.
inline constexpr int kHeightMapVersion = 7;  // Reading to unrolling; CurveSegmentation's layout.
inline constexpr int kCurvesVersion = 1;     // The networks' input and post-processing.
inline constexpr int kPatternVersion = 5;    // The field, its three networks, and the match graph.
inline constexpr int kShapeVersion = 4;      // The pyramid, and its descriptors' networks.

// The version string of a kind's artefacts, such as `5+WEIGHTS,pattern3`. Versions that are still 1
// are left out.
[[nodiscard]] std::string FormatFeatureVersion(Kind kind, std::string_view weights_id = {});

// Whether two version strings agree on an artefact and on all that it is derived from.
[[nodiscard]] bool AgreeOn(Artefact artefact, std::string_view a, std::string_view b);

}  // namespace ostraca

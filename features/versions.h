#pragma once

#include <string>
#include <string_view>

#include "io/source.h"

namespace ostraca {

// What is derived from a file, in the pieces that are stored and renewed separately:
//
//   original ─ height map ─┬─ curves ─ pattern
//                          └─ shape
//
// The shape is made from the original, but depends on the kind and face that go with the height
// map.
enum class Artefact { kHeightMap, kCurves, kPattern, kShape };

// Raise one whenever the code, defaults or stored layout of its artefact change. That artefact and
// those that follow from it are then renewed, and the others stay in use.
inline constexpr int kHeightMapVersion =
    4;  // Reading, trays, faces, unrolling; the layout of Tracing.
inline constexpr int kCurvesVersion = 1;   // The networks' input and post-processing.
inline constexpr int kPatternVersion = 1;  // The field, descriptors, fit and decoys.
inline constexpr int kShapeVersion = 1;

// Names the versions of the artefacts that a kind has, such as `4+WEIGHTS,pattern2`. Those that are
// still 1 are left out.
[[nodiscard]] std::string MakeStamp(Kind kind, std::string_view weights_id = {});

// Whether two stamps agree on an artefact, and on all that it follows from.
[[nodiscard]] bool AgreeOn(Artefact artefact, std::string_view a, std::string_view b);

}  // namespace ostraca

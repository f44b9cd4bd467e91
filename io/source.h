#pragma once

// The input of extraction: a file's bytes, and the options that the user gave for it.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/fields.h"

namespace ostraca {

struct NamedBytes {
  std::string name;
  Bytes bytes;
  OSTRACA_FIELDS(name, bytes)
};

struct SourceFile {
  std::string name;  // Without folders. Its extension gives the format.
  Bytes bytes;
  // Sidecar files, such as a glTF's buffers, under the names by which it refers to them.
  std::vector<NamedBytes> companions;
  OSTRACA_FIELDS(name, bytes, companions)
};

// Scanned objects and drawn designs have separate ids.
enum class Collection { kObjects, kDesigns };
constexpr auto EnumNames(Collection /*tag*/) { return std::array{"object", "design"}; }

enum class Kind { kSherd, kRelief, kDesign };
constexpr auto EnumNames(Kind /*tag*/) { return std::array{"sherd", "relief", "design"}; }

// What a user may say that a file shows. A rubbing is stored as a sherd.
enum class StatedKind { kSherd, kRelief, kDesign, kRubbing };
constexpr auto EnumNames(StatedKind /*tag*/) {
  return std::array{"sherd", "relief", "design", "rubbing"};
}

enum class Units { kMm, kCm, kM, kIn, kUm };
constexpr auto EnumNames(Units /*tag*/) { return std::array{"mm", "cm", "m", "in", "um"}; }

[[nodiscard]] constexpr double Millimetres(Units units) {
  return std::array{1.0, 10.0, 1000.0, 25.4, 0.001}.at(static_cast<std::size_t>(units));
}

// The decorated side of a 3D file: the axis that is closest to its outward normal or, for a vessel
// that faces all ways, its convex or concave side.
enum class Face { kAuto, kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ, kOutside, kInside };
constexpr auto EnumNames(Face /*tag*/) {
  return std::array{"auto", "+x", "-x", "+y", "-y", "+z", "-z", "outside", "inside"};
}

// Which tone of a picture stands raised on the sherd.
enum class Polarity { kAuto, kLight, kDark };
constexpr auto EnumNames(Polarity /*tag*/) { return std::array{"auto", "light", "dark"}; }

// What the user states about a file. Anything unset is inferred from the file.
struct ScanOptions {
  std::optional<Units> units;             // 3D files.
  std::optional<Face> face;               // 3D files.
  std::optional<StatedKind> kind;         // All but drawings.
  std::optional<double> mm_per_px;        // Pictures of pixels.
  std::optional<double> mm_per_level;     // Depth images: the height of one step of grey.
  std::optional<Polarity> polarity;       // Pictures.
  std::optional<bool> approximate_scale;  // Drawings.
  std::optional<double> mm_per_unit;      // 3D files, in place of `units`.
  std::optional<double> length_mm;        // The object's greatest length, in place of any scale.
  std::optional<std::string> columns;     // Point files: x, y and z, as "3,4,5" or by name.
  std::optional<int> page;                // Pictures, from 1.
  OSTRACA_FIELDS(units, face, kind, mm_per_px, mm_per_level, polarity, approximate_scale,
                 mm_per_unit, length_mm, columns, page)

  bool operator==(const ScanOptions&) const = default;
};

}  // namespace ostraca

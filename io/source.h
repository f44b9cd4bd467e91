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

enum class Units { kMm, kCm, kM, kIn };
constexpr auto EnumNames(Units /*tag*/) { return std::array{"mm", "cm", "m", "in"}; }

[[nodiscard]] constexpr double Millimetres(Units units) {
  return std::array{1.0, 10.0, 1000.0, 25.4}.at(static_cast<std::size_t>(units));
}

// The file's axis that is closest to the outward normal of a sherd's decorated face.
enum class Face { kAuto, kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ };
constexpr auto EnumNames(Face /*tag*/) {
  return std::array{"auto", "+x", "-x", "+y", "-y", "+z", "-z"};
}

// Which tone of a drawing stands raised on the sherd.
enum class Polarity { kAuto, kLight, kDark };
constexpr auto EnumNames(Polarity /*tag*/) { return std::array{"auto", "light", "dark"}; }

// What the user states about a file. Anything unset is inferred from the file.
struct ScanOptions {
  std::optional<Units> units;             // 3D files.
  std::optional<Face> face;               // 3D files.
  std::optional<Kind> kind;               // 3D files and depth images.
  std::optional<double> mm_per_px;        // Depth images and drawings.
  std::optional<double> mm_per_level;     // Depth images: the height of one step of grey.
  std::optional<Polarity> polarity;       // Drawings.
  std::optional<bool> approximate_scale;  // Drawings.
  OSTRACA_FIELDS(units, face, kind, mm_per_px, mm_per_level, polarity, approximate_scale)

  bool operator==(const ScanOptions&) const = default;
};

}  // namespace ostraca

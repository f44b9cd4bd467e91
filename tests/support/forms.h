#pragma once

#include <string>
#include <vector>

#include "geometry/raw_surface.h"
#include "io/source.h"

namespace ostraca {

struct Form {
  std::string what;
  SourceFile file;
  double mm_per_unit = 1;
};

// The points, in every way that people and programs write them as text.
[[nodiscard]] std::vector<Form> PointForms(const RawSurface& surface);

// A mesh of triangles, in every mesh format and dialect.
[[nodiscard]] std::vector<Form> MeshForms(const RawSurface& mesh);

}  // namespace ostraca

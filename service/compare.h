#pragma once

#include "matching/pattern/verdict.h"
#include "service/decisions.h"
#include "service/figure_request.h"
#include "service/lookup.h"

namespace ostraca {

// An id, a saved region or a file. With `at`, only what is within `radius` of any of those points.
struct Compared {
  std::string name;
  std::optional<SourceFile> file;
  ScanOptions settings;  // For the file.
  std::vector<FilePoint> at;
  double radius = 0;
  OSTRACA_FIELDS(name, file, settings, at, radius)
};

struct CompareRequest {
  Compared first;
  Compared second;
  bool pictures = false;  // Adds a figure, and for surfaces a coloured mesh.
  bool views = false;
  std::optional<FigureRequest> figure;
  OSTRACA_FIELDS(first, second, pictures, views, figure)

  [[nodiscard]] bool WantsPictures() const { return pictures || views || figure; }
};

// In the frame and units of the first's file.
struct Difference {
  FilePoint center{};
  double radius = 0;
  double depth = 0;  // Positive where the second stands higher.
  OSTRACA_FIELDS(center, radius, depth)
};

// A raised line on both sherds that their drawing lacks, in millimetres right and down from the
// centre of the first's face.
struct PaddleMark {
  std::array<double, 2> from{};
  std::array<double, 2> to{};
  double score = 0;
  OSTRACA_FIELDS(from, to, score)
};

// PNG files of one size, which show the same place in the same pixel.
struct ComparisonView {
  Bytes first;
  Bytes second;  // Turned and scaled to fit the first.
  Bytes map;     // Of the deviation, or of what two sherds share. Its differences are numbered.
  double units_per_px = 0;  // Those of the first's file, or millimetres for sherds.
  std::optional<double> mm_per_px;
  OSTRACA_FIELDS(first, second, map, units_per_px, mm_per_px)
};

// With the verdict `none` it has no fit, and so no ratio, differences or pictures.
struct CompareResult {
  std::string first;
  std::string second;
  Verdict verdict = Verdict::kNone;
  double score = 0;
  double overlap = 0;                // As a fraction of the smaller.
  std::optional<double> size_ratio;  // The second's true size over the first's, if both are known.

  // For surfaces. Lengths are in the units of the first's file.
  std::optional<double> scale;         // The ratio in the files' own units.
  std::optional<Transform> transform;  // From the first's file to the second's.
  bool mirrored = false;
  std::optional<double> deviation;  // A robust standard deviation.
  std::optional<double> map_range;  // The deviation at the ends of the map's colours.
  std::vector<Difference> differences;

  // For two sherds.
  std::optional<Placement> pose;      // Of the first on the second.
  std::optional<std::string> design;  // The drawing that they were held against.
  std::vector<PaddleMark> marks;

  std::vector<DecisionView> decisions;
  std::vector<ComparisonView> views;  // One for each side that shows much.
  std::vector<NamedBytes> pictures;
  std::vector<std::string> warnings;
  std::vector<Notice> notices;
  MadeWith made_with;
  OSTRACA_FIELDS(first, second, verdict, score, overlap, size_ratio, scale, transform, mirrored,
                 deviation, map_range, differences, pose, design, marks, decisions, views, pictures,
                 warnings, notices, made_with)
};

// Two whole sherds are compared by their stamps, and anything else as surfaces in space.
[[nodiscard]] CompareResult Compare(const Context& context, const CompareRequest& request);

inline constexpr OperationId<CompareRequest, CompareResult> kCompare{"compare"};

}  // namespace ostraca

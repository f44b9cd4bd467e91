#pragma once

// The search for similar reliefs.

#include "matching/pattern/verdict.h"
#include "query/surface/options.h"
#include "service/decisions.h"
#include "service/figure_request.h"
#include "service/lookup.h"
#include "store/curation/catalog.h"

namespace ostraca {

// A saved region; or an id, with all within `radius` of any of `at`.
struct Example {
  std::string name;
  std::vector<FilePoint> at;
  double radius = 0;
  OSTRACA_FIELDS(name, at, radius)
};

inline constexpr std::size_t kMaxExamples = 16;

struct SimilarRequest {
  ObjectRef subject;
  // What is marked: all within `radius` of any of `at`, in the file's frame and units; or these
  // vertices of the file; or with neither, all of it.
  std::vector<FilePoint> at;
  double radius = 0;
  std::vector<std::uint64_t> vertices;
  SimilarOptions options;
  std::vector<std::string> within;  // If not empty, only these ids are searched.
  bool others = false;              // Leaves out the subject's own object.
  bool pictures = false;
  std::vector<std::string> where;
  bool thumbnails = false;
  std::optional<FilePoint> up;  // The direction in the query's file that is up in the pictures.
  // More examples of what is wanted, and of what is not. None of them is given as a hit.
  std::vector<Example> like;
  std::vector<Example> unlike;
  // For a saved region: adds the latest confirmed regions to `like`, and the rejected to `unlike`.
  bool decided = false;
  std::optional<Kind> only;  // Searches only reliefs, or only sherds.
  // Limits on a hit's true radius. With either, objects whose units are unknown are left out.
  std::optional<double> min_radius_mm;
  std::optional<double> max_radius_mm;
  std::optional<FigureRequest> figure;
  OSTRACA_FIELDS(subject, at, radius, vertices, options, within, others, pictures, where,
                 thumbnails, up, like, unlike, decided, only, min_radius_mm, max_radius_mm, figure)
};

// A region seen along its normal and rotated to match the query, with what is marked in colour.
struct PlacePicture {
  Bytes png;
  double units_per_px = 0;          // Those of the object's file.
  std::optional<double> mm_per_px;  // None where nobody has stated a relief's units.
  OSTRACA_FIELDS(png, units_per_px, mm_per_px)
};

// The local frame of what was marked, in the frame and units of the query's file.
struct MarkedPlace {
  FilePoint center{};
  double radius = 0;
  FilePoint normal{};
  std::optional<PlacePicture> thumbnail;
  OSTRACA_FIELDS(center, radius, normal, thumbnail)
};

// Positions and lengths are in the frame and units of the found object's file.
struct SimilarHit {
  std::string object;
  Kind kind = Kind::kRelief;
  FilePoint center{};
  double radius = 0;
  FilePoint normal{};
  double score = 0;
  bool mirrored = false;
  double scale = 1;
  double residual = 0;
  double fusion = 0;
  Transform transform{};                // From the query's file.
  std::vector<DecisionView> decisions;  // If it is a saved region, and so is the query.
  std::optional<PlacePicture> thumbnail;
  Verdict verdict = Verdict::kUncertain;
  std::optional<double> chance_hits;  // Only the default ranking is calibrated.
  // These two are true sizes, so they need the units of its file, and the second also the query's.
  std::optional<double> radius_mm;
  std::optional<double> size_ratio;
  std::size_t rank = 0;     // From 1.
  bool beyond_top = false;  // It is listed since it was confirmed, and has not been scored.
  CatalogEntry catalog;     // Of its object.
  OSTRACA_FIELDS(object, kind, center, radius, normal, score, mirrored, scale, residual, fusion,
                 transform, decisions, thumbnail, verdict, chance_hits, radius_mm, size_ratio, rank,
                 beyond_top, catalog)
};

struct SimilarResult {
  std::string query;
  bool featureless = false;
  std::vector<SimilarHit> hits;
  std::vector<std::string> warnings;
  std::vector<NamedBytes> pictures;
  std::optional<MarkedPlace> marked;
  std::vector<Failure> failed;  // As in SearchResult.
  std::vector<Notice> notices;
  Verdict verdict = Verdict::kNone;  // That of the best hit that nobody has rejected.
  MadeWith made_with;
  OSTRACA_FIELDS(query, featureless, marked, hits, warnings, pictures, failed, notices, verdict,
                 made_with)
};

void Validate(const SimilarRequest& request);

// The places on reliefs and sherds that are like a marked region or a fragment.
[[nodiscard]] SimilarResult FindSimilar(const Context& context, const SimilarRequest& request);

inline constexpr OperationId<SimilarRequest, SimilarResult> kSimilar{"similar"};

}  // namespace ostraca

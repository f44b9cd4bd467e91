#pragma once

// The searches by design: `identify` and `find`.

#include <array>

#include "matching/pattern/verdict.h"
#include "query/pattern/rerank.h"
#include "render/vector_overlay.h"
#include "service/decisions.h"
#include "service/figure_request.h"
#include "service/lookup.h"
#include "store/curation/catalog.h"

namespace ostraca {

inline constexpr std::size_t kMaxLikelyHits = 1000;

struct SearchRequest {
  ObjectRef subject;
  SearchOptions options;
  // If not empty, only these ids are searched.
  std::vector<std::string> among;
  // If not empty, only the part of the subject within this polygon is: millimetres right and down
  // from the centre of a sherd's face, or from the corner of a drawing's picture.
  std::vector<std::array<double, 2>> region;
  bool pictures = false;
  std::vector<std::string> where;  // Of what is found; see FilterByCatalog.
  bool laid = false;               // Adds a vector overlay to each hit.
  bool designs = false;            // For `find` with a drawing: finds the designs that are like it.
  // For `find`: goes on past `top` until it has all that are likely, up to kMaxLikelyHits, and adds
  // those that people have confirmed. `identify` always does the latter.
  bool all = false;
  std::optional<FigureRequest> figure;
  OSTRACA_FIELDS(subject, options, among, region, pictures, where, laid, designs, all, figure)
};

struct Match {
  std::string design;  // One of these two is what was found, and the other is empty.
  std::string object;
  double score = 0;
  Verdict verdict = Verdict::kUncertain;
  std::optional<double> chance_hits;
  double chamfer_mm = 0;
  double overlap_mm2 = 0;
  std::optional<double> agreement;
  Placement pose;
  std::optional<Placement> second_pose;  // Of a second impression of the same design.
  std::vector<DecisionView> decisions;
  CatalogEntry catalog;  // Of what was found.
  std::optional<WarpedOverlay> laid;
  // The design was reconstructed from this sherd, so that their fit is no evidence.
  bool is_own_sherd = false;
  std::size_t rank = 0;     // From 1.
  bool beyond_top = false;  // It is listed since it was confirmed, and its true rank is lower.
  // The pair was confirmed at another pose. Only a marked, mirrored or Chamfer search shows that.
  bool confirmed_elsewhere = false;
  OSTRACA_FIELDS(design, object, score, verdict, chance_hits, chamfer_mm, overlap_mm2, agreement,
                 pose, second_pose, decisions, catalog, laid, is_own_sherd, rank, beyond_top,
                 confirmed_elsewhere)
};

struct SearchResult {
  std::string query;
  Verdict verdict = Verdict::kUncertain;
  std::vector<Match> hits;
  std::vector<std::string> warnings;
  std::vector<NamedBytes> pictures;
  std::vector<Failure> failed;  // Records that should have been searched, and could not be.
  std::vector<Notice> notices;  // The warnings again, each split into its cause and remedy.
  MadeWith made_with;
  OSTRACA_FIELDS(query, verdict, hits, warnings, pictures, failed, notices, made_with)
};

// The designs that a sherd may carry.
[[nodiscard]] SearchResult Identify(const Context& context, const SearchRequest& request);
// The sherds that carry a design, or that overlap a sherd.
[[nodiscard]] SearchResult FindSherds(const Context& context, const SearchRequest& request);

// The subject of a search for sherds or for designs, cut to the marked region.
[[nodiscard]] LoadedObject LoadQuery(const Context& context, const SearchRequest& request,
                                     Kind among);
// `query` must outlive the result.
[[nodiscard]] PatternQuery MakePatternQuery(const Archive& archive, const LoadedObject& query,
                                            Kind among, bool is_part = false);

[[nodiscard]] Placement ToPlacement(const FreeFormDeformation& warp, const ScanMetadata& moving,
                                    const ScanMetadata& fixed);

// Describes the hits of a search with `query`, each with its verdict after people's decisions.
[[nodiscard]] std::vector<Match> JudgeHits(const Archive& archive, const LoadedObject& query,
                                           const std::vector<Hit>& hits);

inline constexpr OperationId<SearchRequest, SearchResult> kIdentify{"identify"};
inline constexpr OperationId<SearchRequest, SearchResult> kFind{"find"};

}  // namespace ostraca

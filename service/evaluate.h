#pragma once

// Measuring curves and searches against people's own answers.

#include <optional>
#include <string>
#include <vector>

#include "evaluation/curve_scores.h"
#include "matching/pattern/verdict.h"
#include "service/context.h"
#include "service/masks.h"
#include "service/request.h"

namespace ostraca {

struct EvaluateRequest {
  std::optional<NamedBytes> labels;  // A table of sherds and their designs.
  std::vector<NamedBytes> masks;     // See ReadMask.
  bool pictures = false;
  OSTRACA_FIELDS(labels, masks, pictures)
};

struct SherdRank {
  std::string id;
  std::string design;
  std::optional<std::size_t> rank;  // None if it is beyond the last rank of the CMC.
  Verdict verdict = Verdict::kNone;
  OSTRACA_FIELDS(id, design, rank, verdict)
};

struct SearchScores {
  std::vector<double> cmc;  // The fraction of sherds whose design is within rank 1, 2 and so on.
  double map = 0;           // Of finding each design's sherds among the labelled ones.
  int right_matches = 0;
  int wrong_matches = 0;
  std::vector<SherdRank> sherds;
  OSTRACA_FIELDS(cmc, map, right_matches, wrong_matches, sherds)
};

struct MaskScores {
  std::string id;
  CurveScores scores;
  OSTRACA_FIELDS(id, scores)
};

struct EvaluateResult {
  std::optional<SearchScores> search;
  std::optional<CurveScores> curves;  // The mean over the masks.
  std::vector<MaskScores> masks;
  std::vector<Failure> failed;  // Rows and masks that could not be used.
  std::vector<NamedBytes> pictures;
  OSTRACA_FIELDS(search, curves, masks, failed, pictures)
};

// Those that can be used; `failed` gets the others.
[[nodiscard]] std::vector<MaskedSherd> ReadMasks(const Context& context,
                                                 const std::vector<NamedBytes>& masks,
                                                 std::vector<Failure>& failed);

[[nodiscard]] EvaluateResult Evaluate(const Context& context, const EvaluateRequest& request);

inline constexpr OperationId<EvaluateRequest, EvaluateResult> kEvaluate{"evaluate"};

}  // namespace ostraca

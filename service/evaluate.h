#pragma once

// Measuring curves and searches against people's own answers.

#include "evaluation/metrics.h"
#include "matching/pattern/verdict.h"
#include "service/context.h"

namespace ostraca {

// A stored sherd with the ground-truth curves that somebody has drawn for it.
struct MaskedSherd {
  std::string id;
  CurveSegmentation segmentation;
  cv::Mat1b truth;  // On the height map's pixels.
};

struct EvaluateRequest {
  std::optional<NamedBytes> labels;  // A table of sherds and their designs.
  std::vector<NamedBytes> masks;     // See ReadMasks.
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

// A mask is a PNG file, white on the ridges, whose name is a sherd's id with or without `-mask`. It
// has the size of the mask that `segment` writes, or of the sherd's depth image if that was not
// unrolled. Returns those that can be used; `failed` gets the others.
[[nodiscard]] std::vector<MaskedSherd> ReadMasks(const Context& context,
                                                 const std::vector<NamedBytes>& masks,
                                                 std::vector<Failure>& failed);

[[nodiscard]] EvaluateResult Evaluate(const Context& context, const EvaluateRequest& request);

inline constexpr OperationId<EvaluateRequest, EvaluateResult> kEvaluate{"evaluate"};

}  // namespace ostraca

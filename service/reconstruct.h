#pragma once

#include "matching/pattern/verdict.h"
#include "render/vector_overlay.h"
#include "service/context.h"
#include "service/figure_request.h"
#include "store/made_with.h"

namespace ostraca {

// Rebuilding a design from its sherds.

inline constexpr std::size_t kMaxSherdsToReconstruct = 250;

// A person's correction of how one sherd is used.
struct SherdAdjustment {
  std::string object;
  std::size_t other_pose = 0;  // If not 0, it takes that one of its other poses, the best being 1.
  std::vector<FlatPoint> region;  // If not empty, only this part is used; see SearchRequest.
  OSTRACA_FIELDS(object, other_pose, region)
};

struct ReconstructRequest {
  std::vector<std::string> sherds;  // Ids, or `group:ID` for a group's sherds.
  std::vector<SherdAdjustment> adjustments;
  bool pictures = false;
  bool outlines = false;
  bool candidates = false;
  std::optional<FigureRequest> figure;
  OSTRACA_FIELDS(sherds, adjustments, pictures, outlines, candidates, figure)
};

struct SaveReconstructionRequest {
  std::string name;  // The new design's id.
  ReconstructRequest reconstruction;
  std::string by;
  OSTRACA_FIELDS(name, reconstruction, by)
};

struct PlacedSherd {
  std::string object;
  std::size_t piece = 1;
  Placement pose;  // On the drawing. Of an overstamped sherd, that of its main stroke.
  std::optional<Polygons> outline;
  OSTRACA_FIELDS(object, piece, pose, outline)
};

struct LeftOutSherd {
  std::string object;
  std::string reason;
  OSTRACA_FIELDS(object, reason)
};

// Another sherd that fits the mosaic.
struct CandidateSherd {
  std::string object;
  Verdict verdict = Verdict::kUncertain;
  OSTRACA_FIELDS(object, verdict)
};

struct ReconstructResult {
  std::vector<PlacedSherd> placed;
  std::vector<LeftOutSherd> left_out;
  std::size_t pieces = 0;
  Extent extent;                           // Of the pictures.
  std::vector<CandidateSherd> candidates;  // The best first.
  std::vector<NamedBytes> pictures;
  std::optional<std::string> saved;  // The design's id.
  MadeWith made_with;
  OSTRACA_FIELDS(placed, left_out, pieces, extent, candidates, pictures, saved, made_with)
};

// If no two of the sherds overlap, all are left out and there are no pictures.
[[nodiscard]] ReconstructResult ReconstructDesign(const Context& context,
                                                  const ReconstructRequest& request);

// The same, and stores it as a design; or throws and stores nothing.
ReconstructResult SaveReconstruction(Context& context, const SaveReconstructionRequest& request);

inline constexpr OperationId<ReconstructRequest, ReconstructResult> kReconstruct{"reconstruct"};
inline constexpr OperationId<SaveReconstructionRequest, ReconstructResult> kSaveReconstruction{
    "save_reconstruction"};

}  // namespace ostraca

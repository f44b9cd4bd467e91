#pragma once

// The simulated patterns that the matching networks are trained on.

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "base/task_context.h"
#include "features/pattern/finish.h"
#include "features/pattern/phase_field.h"

namespace ostraca {

struct CorpusSherd {
  PhaseField field;
  // At each millimetre of the sherd, its position in the drawing's field; negative if illegible.
  cv::Mat2f in_drawing_mm;
  OSTRACA_FIELDS(field, in_drawing_mm)
};

struct CorpusDesign {
  PhaseField drawing;
  std::vector<CorpusSherd> sherds;
  OSTRACA_FIELDS(drawing, sherds)
};

struct Corpus {
  static constexpr std::size_t kFamilySize = 4;

  std::vector<CorpusDesign> designs;  // The members of a family are neighbours.
  std::vector<PhaseField> regular;    // Sherds with regular finishes.
  OSTRACA_FIELDS(designs, regular)
};

// The sherds go through the shipped segmenter. The designs' seeds are used by nothing else.
[[nodiscard]] Corpus SimulateCorpus(std::size_t families, const TaskContext& task);

}  // namespace ostraca

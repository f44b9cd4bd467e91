#include "features/versions.h"

#include <fmt/format.h>

namespace ostraca {
namespace {

// From `mark` up to the next comma or plus sign; empty if the stamp has no such part.
std::string_view PartOf(std::string_view stamp, std::string_view mark) {
  const std::size_t start = stamp.find(mark);
  if (start == std::string_view::npos) return {};
  return stamp.substr(start, stamp.find_first_of(",+", start + mark.size()) - start);
}

}  // namespace

std::string MakeStamp(Kind kind, std::string_view weights_id) {
  std::string stamp = std::to_string(kHeightMapVersion);
  const auto add = [&](std::string_view name, int version) {
    if (version > 1) stamp += fmt::format(",{}{}", name, version);
  };
  if (kind == Kind::kSherd) {
    stamp += fmt::format("+{}", weights_id);
    add("curves", kCurvesVersion);
  }
  if (kind != Kind::kRelief) add("pattern", kPatternVersion);
  if (kind != Kind::kDesign) add("shape", kShapeVersion);
  return stamp;
}

bool AgreeOn(Artefact artefact, std::string_view a, std::string_view b) {
  const auto agree = [&](std::string_view mark) { return PartOf(a, mark) == PartOf(b, mark); };
  if (!agree("")) return false;
  if (artefact == Artefact::kHeightMap) return true;
  if (artefact == Artefact::kShape) return agree(",shape");
  return agree("+") && agree(",curves") && (artefact == Artefact::kCurves || agree(",pattern"));
}

}  // namespace ostraca

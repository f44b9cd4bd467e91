#include "features/versions.h"

#include <fmt/format.h>

namespace ostraca {
namespace {

// The field from `prefix` up to the next comma or plus sign; empty if there is none.
std::string_view FindField(std::string_view versions, std::string_view prefix) {
  const std::size_t start = versions.find(prefix);
  if (start == std::string_view::npos) return {};
  return versions.substr(start, versions.find_first_of(",+", start + prefix.size()) - start);
}

}  // namespace

std::string FormatFeatureVersion(Kind kind, std::string_view weights_id) {
  std::string versions = std::to_string(kHeightMapVersion);
  const auto add = [&](std::string_view name, int version) {
    if (version > 1) versions += fmt::format(",{}{}", name, version);
  };
  if (kind == Kind::kSherd) {
    versions += fmt::format("+{}", weights_id);
    add("curves", kCurvesVersion);
  }
  if (kind != Kind::kRelief) add("pattern", kPatternVersion);
  if (kind != Kind::kDesign) add("shape", kShapeVersion);
  return versions;
}

bool AgreeOn(Artefact artefact, std::string_view a, std::string_view b) {
  const auto agree = [&](std::string_view prefix) {
    return FindField(a, prefix) == FindField(b, prefix);
  };
  if (!agree("")) return false;
  if (artefact == Artefact::kHeightMap) return true;
  if (artefact == Artefact::kShape) return agree(",shape");
  return agree("+") && agree(",curves") && (artefact == Artefact::kCurves || agree(",pattern"));
}

}  // namespace ostraca

#include "service/validation.h"

#include "base/error.h"
#include "base/text.h"

namespace ostraca {

void RequireRange(std::string_view what, std::optional<double> value, double low, double high) {
  if (value && !(*value >= low && *value <= high))
    Fail(ErrorKind::kUsage, "{} must be from {:.10g} to {:.10g}", what, low, high);
}

void Validate(const ScanOptions& settings) {
  RequireRange("mm_per_px", settings.mm_per_px, 1e-4, 100);
  RequireRange("mm_per_level", settings.mm_per_level, 1e-9, 1e4);
  if (settings.kind == Kind::kDesign)
    Fail(ErrorKind::kUsage, "a scan's kind is sherd or relief; drawings are added as designs");
}

void Validate(const Placement& pose) {
  for (const double mm : {pose.x_mm, pose.y_mm}) RequireRange("a pose's place", mm, -1e4, 1e4);
  RequireRange("a pose's turn", pose.turn_deg, -360, 360);
  RequireRange("a pose's scale", pose.scale, 0.1, 10);
}

std::string ValidText(std::string_view what, const std::string& text, std::size_t longest_bytes) {
  if (text.size() > longest_bytes)
    Fail(ErrorKind::kUsage, "{} may have up to {} bytes", what, longest_bytes);
  return NormalText(text);
}

}  // namespace ostraca

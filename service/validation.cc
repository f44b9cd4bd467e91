#include "service/validation.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "service/constraints.h"

namespace ostraca {

void RequireRange(std::string_view what, std::optional<double> value, double low, double high) {
  if (value && !(*value >= low && *value <= high))
    Fail(ErrorKind::kUsage, "{} must be from {:.10g} to {:.10g}", what, low, high);
}

void Validate(const ScanOptions& settings) {
  ValidateSchema(settings, RequestSchema<ScanOptions>());
  if (settings.columns &&
      (settings.columns->size() > 200 || std::ranges::count(*settings.columns, ',') != 2))
    Fail(ErrorKind::kUsage, "columns are three numbers from 1, or three headings, such as 3,4,5");
  if ((settings.units && settings.mm_per_unit) ||
      (settings.length_mm && (settings.units || settings.mm_per_unit || settings.mm_per_px)))
    Fail(ErrorKind::kUsage,
         "a scale is stated by units, by the size of a unit or pixel, or by a length; give one of "
         "them");
  if (settings.kind == StatedKind::kDesign)
    Fail(ErrorKind::kUsage,
         "a scan's kind is sherd, relief or rubbing; drawings are added as designs");
}

std::string ValidText(std::string_view what, const std::string& text, std::size_t longest_bytes) {
  if (text.size() > longest_bytes)
    Fail(ErrorKind::kUsage, "{} may have up to {} bytes", what, longest_bytes);
  return NormalText(text);
}

}  // namespace ostraca

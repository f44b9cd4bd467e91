#pragma once

#include <fmt/format.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/fields.h"

namespace ostraca {

// The remedies that depend on the interface. A message ends in "; " and the command line's wording
// of one, which is what formatting a Remedy gives. Other clients get its code, and word it
// themselves.
enum class Remedy {
  kGivePixelSize,
  kCheckScale,
  kSetPixelSize,
  kSetUnits,
  kSetKind,
  kSetOptions,
  kAddAsScan,
  kAddAsDrawing,
  kAddScans,
  kAddDrawings,
  kPrefixOrReplace,
  kPrefix,
  kSeeHolds,
  kNotHeld,
  kListIds,
  kListRegions,
  kReindex,
  kImportCatalog,
  kNameIdColumn,
  kImportAhead,
  kGiveLength,
  kSetLength,
  kGiveUnits,
  kGiveKind,
  kSetSide,
  kGiveFace,
  kSetTone,
  kGivePolarity,
  kRubbingOrDrawing,
  kGiveColumns,
  kGivePage,
  kGiveEncoding,
  kImportDesigns,
  kImportPrefix,
  kWithLocations,
  kWithWithheld
};
constexpr auto EnumNames(Remedy /*tag*/) {
  return std::array{"give_pixel_size",
                    "check_scale",
                    "set_pixel_size",
                    "set_units",
                    "set_kind",
                    "set_options",
                    "add_as_scan",
                    "add_as_drawing",
                    "add_scans",
                    "add_drawings",
                    "prefix_or_replace",
                    "prefix",
                    "see_holds",
                    "not_held",
                    "list_ids",
                    "list_regions",
                    "reindex",
                    "import_catalog",
                    "name_id_column",
                    "import_ahead",
                    "give_length",
                    "set_length",
                    "give_units",
                    "give_kind",
                    "set_side",
                    "give_face",
                    "set_tone",
                    "give_polarity",
                    "rubbing_or_drawing",
                    "give_columns",
                    "give_page",
                    "give_encoding",
                    "import_designs",
                    "import_prefix",
                    "with_locations",
                    "with_withheld"};
}

[[nodiscard]] std::string_view CommandLineWording(Remedy remedy);

// A message without its remedy, and that remedy's code; or all of the message, if it has none.
struct Notice {
  std::string cause;
  std::optional<Remedy> code;
  OSTRACA_FIELDS(cause, code)
};

// Messages are stored and passed between processes as text, so the code is read back from that.
[[nodiscard]] Notice SplitRemedy(std::string_view message);

// A warning as it applies to a file that is not stored, which `set` cannot correct.
[[nodiscard]] std::string ForUnstoredFile(const std::string& message);

}  // namespace ostraca

template <>
struct fmt::formatter<ostraca::Remedy> : fmt::formatter<std::string_view> {
  // NOLINTNEXTLINE(readability-identifier-naming): the library chooses this name.
  auto format(ostraca::Remedy remedy, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(ostraca::CommandLineWording(remedy), context);
  }
};

#include "base/remedy.h"

#include <utility>

namespace ostraca {
namespace {

// In the order of Remedy. Archives hold warnings that end in those with `set --`, so they
// must keep their wording.
constexpr std::array<std::string_view, EnumNames(Remedy()).size()> kWordings{
    "give --mm-per-px",
    "check --mm-per-px",
    "if its pixel size is wrong, use `set --mm-per-px`",
    "if it is a sherd in other units, use `set --units`",
    "if it is a sherd, use `set --kind sherd`",
    "change them with `ostraca set`",
    "scans are added with `add`",
    "drawings are added with `design add`",
    "add some with `ostraca add`",
    "add some with `ostraca design add`",
    "use --prefix to add this one beside it, or --replace to store it as a new version",
    "add it with --prefix",
    "see `ostraca hold`",
    "if it is another object, add it with --not-held",
    "`ostraca list` shows the ids",
    "`ostraca region list` shows them",
    "run `ostraca reindex`",
    "`ostraca catalog import` takes one in",
    "say which with --id-column",
    "if its scans are still to come, use --ahead",
    "give its greatest length in millimetres with --length",
    "if it is a sherd at another scale, use `set --length`",
    "if it is a sherd at another scale, give --units or --length",
    "if it is a sherd, give --kind sherd",
    "look at it, then use `set --flip` or `set --keep-side`",
    "say which with --face",
    "look at its relief, then use `set --flip` or `set --keep-side`",
    "say which tone is raised with --polarity",
    "if it is a rubbing, give --kind rubbing, and if a drawing, use `design add`",
    "choose x, y and z with --columns",
    "choose another with --page",
    "save it as \"CSV UTF-8\", or give --encoding, such as windows-1252",
    "or use --designs",
    "give the bag's ids a --prefix",
    "to include that, use --with-locations",
    "to include that, use --with-withheld"};

constexpr std::array<std::pair<Remedy, Remedy>, 6> kWithoutSet{{
    {Remedy::kSetPixelSize, Remedy::kCheckScale},
    {Remedy::kSetUnits, Remedy::kGiveUnits},
    {Remedy::kSetLength, Remedy::kGiveLength},
    {Remedy::kSetKind, Remedy::kGiveKind},
    {Remedy::kSetSide, Remedy::kGiveFace},
    {Remedy::kSetTone, Remedy::kGivePolarity},
}};

}  // namespace

std::string_view CommandLineWording(Remedy remedy) {
  return kWordings.at(static_cast<std::size_t>(remedy));
}

Notice SplitRemedy(std::string_view message) {
  for (std::size_t i = 0; i < kWordings.size(); ++i) {
    const std::string ending = fmt::format("; {}", kWordings.at(i));
    if (!message.ends_with(ending)) continue;
    message.remove_suffix(ending.size());
    return {std::string(message), static_cast<Remedy>(i)};
  }
  return {std::string(message)};
}

std::string ForUnstoredFile(const std::string& message) {
  const auto [cause, code] = SplitRemedy(message);
  for (const auto& [with_set, without] : kWithoutSet) {
    if (code == with_set) return fmt::format("{}; {}", cause, without);
  }
  return message;
}

}  // namespace ostraca

#include "service/figures.h"

#include <algorithm>

#include "base/text.h"
#include "io/png.h"
#include "service/lookup.h"
#include "service/made_with.h"

namespace ostraca {

std::string NamePart(const std::string& id) {
  constexpr std::size_t kLongestBytes = 90;
  std::string name = WithoutControls(id.substr(id.size() - std::min(id.size(), kLongestBytes)));
  std::ranges::replace_if(
      name,
      [](char c) { return std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos; },
      '_');
  if (name.starts_with('.') || name.starts_with('-')) name.front() = '_';
  return name;
}

NamedBytes SaveFigure(Figure figure, const MadeWith& made_with, const PageOptions& page,
                      const std::string& stem) {
  figure.credit = fmt::format("Ostraca {}, weights {}", made_with.version, made_with.weights);
  figure.description = FormatMadeWith(made_with);
  return {fmt::format("{}.{}", stem, NameOf(page.format)), EncodeFigure(figure, page)};
}

Bytes DrawTile(Panel panel) {
  return EncodeFigure({.panels = {std::move(panel)}}, {FigureFormat::kPng, 52, kPicturePage.dpi});
}

NamedBytes DrawSheet(const std::string& query, const std::vector<Bytes>& tiles) {
  return {NamePart(query) + "-sheet.png",
          TilePngs(tiles, std::max(4, cvCeil(std::sqrt(tiles.size()))))};
}

std::string DescribeStanding(const std::vector<DecisionView>& decisions, Verdict verdict) {
  std::vector<std::string> rulings;
  rulings.reserve(decisions.size());
  for (const DecisionView& it : decisions) {
    rulings.push_back(fmt::format(
        "{} {}{}",
        it.ruling == DecisionStatus::kConfirmed ? "Confirmed: same" : "Rejected: another",
        NameOf(it.relation), it.needs_review ? ", on an earlier scan" : ""));
  }
  if (!rulings.empty()) return fmt::format("{}", fmt::join(rulings, "; "));
  return std::array{"Match, not confirmed", "Uncertain", "No match"}.at(
      static_cast<std::size_t>(verdict));
}

std::size_t ChooseHit(const FigureRequest& request, const std::vector<std::string>& ids) {
  auto found = std::ranges::find(ids, NormalText(request.hit));
  if (const auto prefixed = SplitPrefix(request.hit); prefixed && found == ids.end())
    found = std::ranges::find(ids, NormalText(prefixed->id));
  const std::size_t index =
      request.hit.empty() ? request.rank - 1 : static_cast<std::size_t>(found - ids.begin());
  if (index >= ids.size())
    Fail(ErrorKind::kNotFound, "there is no hit {:.100} to make a figure of",
         request.hit.empty() ? std::to_string(request.rank) : request.hit);
  return index;
}

}  // namespace ostraca

#pragma once

#include "matching/pattern/verdict.h"
#include "render/figure.h"
#include "service/decisions.h"
#include "service/figure_request.h"

namespace ostraca {

// What the figures of all results share.

// A figure of hits shows no more than these.
inline constexpr std::size_t kMaxHitsInFigure = 47;

// For the pictures of `--out`.
inline constexpr PageOptions kPicturePage{FigureFormat::kPng, 180, 200};

// An id as part of one file's name, on any system.
[[nodiscard]] std::string NamePart(const std::string& id);

// As a file that says what made it. `stem` is its name without the extension.
[[nodiscard]] NamedBytes SaveFigure(Figure figure, const MadeWith& made_with,
                                    const PageOptions& page, const std::string& stem);

// One panel for a contact sheet, and the sheet.
[[nodiscard]] Bytes DrawTile(Panel panel);
[[nodiscard]] NamedBytes DrawSheet(const std::string& query, const std::vector<Bytes>& tiles);

// What people have decided of a pair or, failing that, the program's verdict.
[[nodiscard]] std::string DescribeStanding(const std::vector<DecisionView>& decisions,
                                           Verdict verdict);

// The index of the hit that a figure of a pair is to show. Throws kNotFound.
[[nodiscard]] std::size_t ChooseHit(const FigureRequest& request,
                                    const std::vector<std::string>& ids);

}  // namespace ostraca

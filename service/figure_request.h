#pragma once

#include <string>

#include "render/figure_options.h"

namespace ostraca {

enum class FigureLayout {
  kHits,    // The query, and then each hit.
  kPair,    // The query and one hit.
  kInPlace  // Of `find DESIGN`: all the sherds that match or are confirmed, on the design.
};
constexpr auto EnumNames(FigureLayout /*tag*/) { return std::array{"hits", "pair", "in-place"}; }

// Asks for a figure, which is then the last of the result's `pictures`. A comparison and a
// reconstruction have one layout each, and use only `page`.
struct FigureRequest {
  FigureLayout layout = FigureLayout::kHits;
  // The hit of a pair: by its id, whatever its rank; or else by its rank.
  std::string hit;
  std::size_t rank = 1;
  PageOptions page;
  OSTRACA_FIELDS(layout, hit, rank, page)
};

}  // namespace ostraca

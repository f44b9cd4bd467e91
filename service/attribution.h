#pragma once

#include "query/groups/partition.h"
#include "service/distribution.h"

namespace ostraca {

// Which design each sherd is taken to carry, how surely, and where it was found.

struct AttributedSherd {
  std::uint64_t key = 0;
  std::string id;
  std::size_t place = 0;  // An index of Attribution::places.
  bool is_confirmed = false;
};

// The sherds of one design, drawn or not.
struct AttributedDesign {
  std::uint64_t design_key = 0;  // 0 if it is undrawn.
  std::optional<std::string> design;
  std::optional<std::string> group;
  std::vector<AttributedSherd> sherds;  // By place, and then by id.
};

struct Attribution {
  std::string column;
  // In counting order. The first is empty, for sherds that have no value. Values that differ only
  // in case are one.
  std::vector<std::string> places;
  std::vector<AttributedDesign> designs;  // The commonest first.
  Partition confirmed;                    // By people's decisions alone.
  std::vector<std::string> warnings;
  MadeWith made_with;
};

// A sherd is confirmed if decisions lead from it to its design, or in an undrawn group, to the
// largest part that decisions bind. It is proposed if it is in that group otherwise, or is in none
// and has an open proposal that is a match. `keeps_bound` keeps all that decisions bind to another
// sherd, even if the request asks only for what is confirmed.
[[nodiscard]] Attribution AttributeSherds(const Context& context,
                                          const DistributionRequest& request,
                                          bool keeps_bound = false);

// The request as it would be typed, for a column of an exported file.
[[nodiscard]] std::string FormatQuery(std::string_view command, const DistributionRequest& request);

// For one cell of such a file. An id may hold blanks and commas.
[[nodiscard]] std::string JoinIds(const std::vector<std::string>& ids);

}  // namespace ostraca

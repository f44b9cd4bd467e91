#pragma once

// Which column of a catalogue holds the ids of the scans.

#include <string>
#include <unordered_set>
#include <vector>

#include "io/table.h"

namespace ostraca {

// The headings that it may have, as ColumnKey gives them.
[[nodiscard]] const std::vector<std::string>& IdHeadings();

// Databases put a running number under `ID`, beside the true ids, and numeric ids would match it by
// chance. So the choice rests on the values too. `ids` are those that a cell may name. Rows must be
// as long as the header. Throws kBadInput where two columns could be it.
[[nodiscard]] std::size_t ChooseIdColumn(const WholeTable& table,
                                         const std::unordered_set<std::string>& ids);

}  // namespace ostraca

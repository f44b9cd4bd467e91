#pragma once

#include <string>
#include <string_view>

namespace ostraca {

// What a bag's datapackage.json says to a reader who has no Ostraca. A column's name has one
// meaning in all tables. The table with no name is the package. Both throw for a name that they
// lack.
[[nodiscard]] std::string_view DescribeBagTable(const std::string& name);
[[nodiscard]] std::string_view DescribeBagColumn(const std::string& name);

}  // namespace ostraca

#pragma once

// Which columns of the catalogue give away where a site is, which looters would be glad to know.

#include <string>
#include <vector>

#include "base/fields.h"
#include "store/curation/catalog.h"

namespace ostraca {

// The operator's word, where a column's name and values mislead.
struct ColumnPolicy {
  std::vector<std::string> open;
  std::vector<std::string> withheld;
  OSTRACA_FIELDS(open, withheld)
};

// Whether a value in a column holds degrees, or a reference to a map's grid.
[[nodiscard]] bool HasCoordinates(const std::string& column, const std::string& value);

// From read-only tokens.
[[nodiscard]] bool IsWithheld(const CatalogColumn& column, const ColumnPolicy& policy);

}  // namespace ostraca

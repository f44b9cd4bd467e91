#pragma once

// Which columns of the catalogue read-only tokens see. Any column may give away where a site is,
// which looters would be glad to know, so they see only those that have been opened.

#include <string>
#include <vector>

#include "base/fields.h"
#include "store/curation/catalog.h"

namespace ostraca {

// From the daemon's settings. It overrules what editors choose.
struct ColumnPolicy {
  std::vector<std::string> open;
  std::vector<std::string> withheld;
  OSTRACA_FIELDS(open, withheld)
};

// Whether a value in a column holds degrees, or a reference to a map's grid.
[[nodiscard]] bool HasCoordinates(const std::string& column, const std::string& value);

// Until somebody says otherwise, only `site` is open, and not if it holds coordinates.
[[nodiscard]] bool IsWithheld(const CatalogColumn& column, const ColumnPolicy& policy);

}  // namespace ostraca

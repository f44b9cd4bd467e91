#pragma once

// Which columns of the catalogue read-only tokens see. Any column may give away where a site is,
// which looters would be glad to know, so they see only those that have been opened.

#include "service/context.h"
#include "store/curation/catalog.h"

namespace ostraca {

struct ColumnsRequest {
  std::vector<std::string> open;
  std::vector<std::string> withhold;
  OSTRACA_FIELDS(open, withhold)
};

struct ShownColumn {
  std::string name;
  bool open = false;
  bool has_coordinates = false;  // A hint only: false does not mean that it gives nothing away.
  OSTRACA_FIELDS(name, open, has_coordinates)
};

struct ShownImport {
  std::string name;
  std::string at;
  OSTRACA_FIELDS(name, at)
};

// A read-only token gets the open columns alone.
struct ColumnsResult {
  std::vector<ShownColumn> columns;
  std::size_t waiting_rows = 0;
  std::optional<ShownImport> last_import;  // The one that can be undone.
  OSTRACA_FIELDS(columns, waiting_rows, last_import)
};

[[nodiscard]] ColumnsResult ShowColumns(const Context& context, const Empty& request);
ColumnsResult SetColumns(Context& context, const ColumnsRequest& request);

// Changes `columns` as asked. Refuses a heading that is unknown, or that the settings overrule.
void MarkColumns(const ColumnsRequest& request, const ColumnPolicy& policy,
                 std::vector<CatalogColumn>& columns);

// Whether a value in a column holds degrees, or a reference to a map's grid.
[[nodiscard]] bool HasCoordinates(const std::string& column, const std::string& value);

// Until somebody says otherwise, only `site` is open, and not if it holds coordinates.
[[nodiscard]] bool IsWithheld(const CatalogColumn& column, const ColumnPolicy& policy);

inline constexpr OperationId<Empty, ColumnsResult> kColumns{"columns"};
inline constexpr OperationId<ColumnsRequest, ColumnsResult> kSetColumns{"set_columns"};

}  // namespace ostraca

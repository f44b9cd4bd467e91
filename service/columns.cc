#include "service/columns.h"

#include <algorithm>

#include "io/table.h"
#include "store/curation/catalog_imports.h"
#include "store/transaction.h"

namespace ostraca {

ColumnsResult ShowColumns(const Context& context, const Empty& /*request*/) {
  const Archive& archive = context.archive();
  const bool is_editor = context.caller().role != Role::kRead;
  ColumnsResult result;
  for (const CatalogColumn& column : CatalogColumns(archive)) {
    const bool is_open = !IsWithheld(column, context.options().columns);
    if (is_open || is_editor)
      result.columns.push_back({column.name, is_open, column.has_coordinates});
  }
  if (!is_editor) return result;
  result.waiting_rows = CountWaitingRows(archive);
  if (const auto last = LastImport(archive)) result.last_import = {last->name, last->at};
  return result;
}

ColumnsResult SetColumns(Context& context, const ColumnsRequest& request) {
  Archive& archive = context.archive();
  Transaction transaction(archive);
  std::vector<CatalogColumn> columns = CatalogColumns(archive);
  MarkColumns(request, context.options().columns, columns);
  PutCatalogVisibility(columns, transaction.batch());
  transaction.Commit();
  return ShowColumns(context, {});
}

void MarkColumns(const ColumnsRequest& request, const ColumnPolicy& policy,
                 std::vector<CatalogColumn>& columns) {
  for (const bool opens : {true, false}) {
    for (const std::string& heading : opens ? request.open : request.withhold) {
      const auto column = std::ranges::find(columns, ColumnKey(heading), &CatalogColumn::name);
      if (column == columns.end())
        Fail(ErrorKind::kUsage, "the catalogue has no column {:.100}", ColumnKey(heading));
      column->is_open = opens;
      if (IsWithheld(*column, policy) == opens)
        Fail(ErrorKind::kConflict,
             "{} is listed under [catalog] in the settings, which overrule this", column->name);
    }
  }
}

}  // namespace ostraca

#include "service/columns.h"

#include <glib.h>

#include <algorithm>

#include "base/owned.h"
#include "io/table.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

class Expression {
 public:
  explicit Expression(const char* pattern)
      : regex_(g_regex_new(pattern, G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT, nullptr)) {}

  [[nodiscard]] bool IsIn(const std::string& text) const {
    return g_regex_match(regex_.get(), text.c_str(), G_REGEX_MATCH_DEFAULT, nullptr) != 0;
  }

 private:
  Owned<GRegex, g_regex_unref> regex_;
};

}  // namespace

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

bool HasCoordinates(const std::string& column, const std::string& value) {
  static const Expression kForms(
      // 31.234, -83.123 and 31.234 N 83.123 W
      "(?<![\\d.])\\d{1,3}[.,]\\d{3,15}[\\s,;/°NSEW]{1,6}[-−]?\\d{1,3}[.,]\\d{3,15}(?![\\d.]\\d)|"
      // 31°14' and 31.2° N
      "\\d ?[°º] ?(\\d{1,2}([.,]\\d+)? ?['′’]|[NSEW]\\b)|"
      // lat 31.2 and T5N R3E
      "\\b(lat|latitude|longitude|easting|northing)\\W{1,4}\\d|\\bT ?\\d{1,3} ?[NS]\\W{0,2}R "
      "?\\d{1,3} ?[EW]|"
      // 412345 3456789 and 412345E 3456789N, in either order
      "(?<!\\d)(\\d{6}(\\.\\d+)?[\\s,;/mEN]{1,8}\\d{7}|\\d{7}(\\.\\d+)?[\\s,;/"
      "mEN]{1,8}\\d{6})(?!\\d)");
  // One coordinate alone, which is also how some museums number their objects.
  static const Expression kDegrees("^[-−]?\\d{1,3}[.,]\\d{4,}$");
  static const Expression kNumbering("accession|inventor|catalog|number|(^|_)(no|nr|id|lot)($|_)");
  return kForms.IsIn(value) || (kDegrees.IsIn(value) && !kNumbering.IsIn(column));
}

bool IsWithheld(const CatalogColumn& column, const ColumnPolicy& policy) {
  if (std::ranges::count(policy.withheld, column.name, ColumnKey) > 0) return true;
  if (std::ranges::count(policy.open, column.name, ColumnKey) > 0) return false;
  return !column.is_open.value_or(column.name == "site" && !column.has_coordinates);
}

}  // namespace ostraca

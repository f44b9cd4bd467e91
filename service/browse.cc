#include "service/browse.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <sstream>
#include <unordered_map>

#include "base/table.h"
#include "base/text.h"
#include "service/catalog.h"
#include "service/validation.h"

namespace ostraca {
namespace {

// Of what is not on hold, stale or not.
std::unordered_map<std::uint64_t, Kind> KindsByKey(const Archive& archive) {
  std::unordered_map<std::uint64_t, Kind> kinds;
  for (const Kind kind : {Kind::kSherd, Kind::kRelief, Kind::kDesign}) {
    for (const std::uint64_t key : archive.ListKeysOfKind(kind)) kinds.emplace(key, kind);
  }
  return kinds;
}

std::vector<std::string> SplitWords(const std::string& text) {
  std::istringstream folded(CaseFold(ValidText("the text to look for", text, 200)));
  return {std::istream_iterator<std::string>(folded), {}};
}

// Each record's visible fields, a line for each.
std::unordered_map<std::uint64_t, std::string> CatalogTexts(const Context& context) {
  const std::vector<std::string> columns = VisibleColumns(context);
  std::unordered_map<std::uint64_t, std::string> texts;
  ForEachCatalogEntry(context.archive(), [&](std::uint64_t key, const CatalogEntry& entry) {
    context.task().ThrowIfCancelled();
    for (const std::string& column : columns) {
      if (const auto field = entry.find(column); field != entry.end())
        texts[key].append(field->second).push_back('\n');
    }
  });
  return texts;
}

std::vector<std::pair<NameEntry, Kind>> FindEntries(const Context& context,
                                                    const BrowseRequest& request) {
  const std::vector<std::string> words = SplitWords(request.text);
  const auto meeting = FilterByCatalog(context, request.where);
  const auto kinds = KindsByKey(context.archive());
  std::unordered_map<std::uint64_t, std::string> texts;
  if (!words.empty()) texts = CatalogTexts(context);
  const auto has_words = [&](const NameEntry& listed) {
    const std::string text = CaseFold(texts[listed.key] + listed.id);
    return std::ranges::all_of(
        words, [&](const std::string& word) { return text.find(word) != std::string::npos; });
  };
  std::vector<std::pair<NameEntry, Kind>> found;
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    for (NameEntry& listed : context.archive().Ids(collection)) {
      if ((meeting && !meeting->contains(listed.key)) || (!words.empty() && !has_words(listed)))
        continue;
      if (const auto kind = kinds.find(listed.key); kind != kinds.end()) {
        found.emplace_back(std::move(listed), kind->second);
      } else if (const auto record = context.archive().Find(listed.key)) {
        // It has lost the key by which it is searched, which `check` reports.
        found.emplace_back(std::move(listed), record->findings.kind);
      }
    }
  }
  return found;
}

}  // namespace

BrowseResult Browse(const Context& context, const BrowseRequest& request) {
  BrowseResult result;
  const std::array by_kind{&result.sherds, &result.reliefs, &result.designs};
  for (auto& [listed, kind] : FindEntries(context, request))
    by_kind.at(static_cast<std::size_t>(kind))->push_back(std::move(listed.id));
  return result;
}

NamedBytes ExportBrowsed(const Context& context, const BrowseRequest& request) {
  const std::vector<std::string> columns = VisibleColumns(context);
  Table table{columns};
  table.headings.insert(table.headings.begin(), {"id", "kind"});
  for (const auto& [listed, kind] : FindEntries(context, request)) {
    CatalogEntry fields = VisibleFields(context.archive(), listed.key, columns);
    std::vector<Cell> cells{{listed.id}, {std::string(NameOf(kind))}};
    for (const std::string& column : columns) cells.push_back({fields[column]});
    table.rows.push_back(std::move(cells));
  }
  return {"collection.csv", ToBytes(ToCsvFile(table))};
}

ValuesResult ColumnValues(const Context& context, const ValuesRequest& request) {
  const std::string column = VisibleColumn(VisibleColumns(context), request.column);
  const std::string wanted = CaseFold(request.text);
  const auto shown = KindsByKey(context.archive());
  std::map<std::string, CountedValue> counted;
  ForEachCatalogEntry(context.archive(), [&](std::uint64_t key, const CatalogEntry& entry) {
    const auto field = entry.find(column);
    if (field == entry.end() || !shown.contains(key)) return;
    const std::string folded = CaseFold(field->second);
    if (folded.find(wanted) != std::string::npos)
      ++counted.try_emplace(folded, CountedValue{field->second}).first->second.count;
  });
  ValuesResult result;
  result.values.reserve(counted.size());
  for (auto& [folded, value] : counted) result.values.push_back(std::move(value));
  std::ranges::stable_sort(result.values, std::greater(), &CountedValue::count);
  CutPage(result.values, request, result);
  return result;
}

}  // namespace ostraca

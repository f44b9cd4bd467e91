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

std::vector<std::string> SplitWords(const std::string& folded) {
  std::istringstream words(folded);
  return {std::istream_iterator<std::string>(words), {}};
}

// Tests ids and fields against what was typed.
class TextFilter {
 public:
  TextFilter(const Context& context, const std::string& text)
      : folded_(FoldForSearch(ValidText("the text to look for", text, 200))),
        words_(SplitWords(folded_)) {
    if (words_.empty()) return;
    const std::vector<std::string> columns = VisibleColumns(context);
    ForEachCatalogEntry(context.archive(), [&](std::uint64_t key, const CatalogEntry& entry) {
      context.task().ThrowIfCancelled();
      for (const std::string& column : columns) {
        if (const auto field = entry.find(column); field != entry.end())
          Note(key, column, field->second);
      }
    });
  }

  // None if a word is missing. The field has no column if the id alone explains it.
  [[nodiscard]] std::optional<FoundField> Test(const NameEntry& listed) const {
    if (words_.empty()) return FoundField();
    const std::string id = FoldForSearch(listed.id);
    if (id == folded_) return FoundField{.is_exact = true};
    const auto noted = noted_.find(listed.key);
    if (noted == noted_.end())
      return CountWords(id) == words_.size() ? std::optional(FoundField()) : std::nullopt;
    return CountWords(noted->second.texts + id) == words_.size() ? std::optional(noted->second.best)
                                                                 : std::nullopt;
  }

 private:
  struct Noted {
    std::string texts;  // The fields that have any of the words, a line for each.
    FoundField best;
    std::size_t best_words = 0;
  };

  [[nodiscard]] std::size_t CountWords(const std::string& folded) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        words_, [&](const std::string& word) { return folded.find(word) != std::string::npos; }));
  }

  void Note(std::uint64_t key, const std::string& column, const std::string& value) {
    const std::string folded = FoldForSearch(value);
    const std::size_t words = CountWords(folded) + (folded == folded_ ? 1 : 0);
    if (words == 0) return;
    Noted& noted = noted_[key];
    noted.texts.append(folded).push_back('\n');
    if (words <= noted.best_words) return;
    noted.best_words = words;
    noted.best = {column, value, folded == folded_};
  }

  std::string folded_;
  std::vector<std::string> words_;
  std::unordered_map<std::uint64_t, Noted> noted_;
};

struct Browsed {
  NameEntry entry;
  Collection collection;
  Kind kind;
  FoundField field;
};

std::vector<Browsed> FindEntries(const Context& context, const BrowseRequest& request) {
  const TextFilter filter(context, request.text);
  const auto meeting = FilterByCatalog(context, request.where);
  const auto kinds = KindsByKey(context.archive());
  std::vector<Browsed> found;
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    for (NameEntry& listed : context.archive().Ids(collection)) {
      if (meeting && !meeting->contains(listed.key)) continue;
      std::optional<FoundField> field = filter.Test(listed);
      if (!field) continue;
      // One that has lost the key by which it is searched is read. `check` reports that.
      const auto known = kinds.find(listed.key);
      const Kind kind =
          known != kinds.end() ? known->second : context.archive().Get(listed.key).findings.kind;
      if (request.kind.value_or(kind) == kind)
        found.push_back({std::move(listed), collection, kind, std::move(*field)});
    }
  }
  if (!request.text.empty())
    std::ranges::stable_partition(found, [](const Browsed& it) { return it.field.is_exact; });
  return found;
}

}  // namespace

BrowseResult Browse(const Context& context, const BrowseRequest& request) {
  constexpr std::size_t kMaxFields = 1000;
  BrowseResult result;
  const std::array by_kind{&result.sherds, &result.reliefs, &result.designs};
  for (auto& [listed, collection, kind, field] : FindEntries(context, request)) {
    std::vector<std::string>& ids = *by_kind.at(static_cast<std::size_t>(kind));
    if ((field.is_exact || !field.column.empty()) && ids.size() < kMaxFields)
      result.fields[fmt::format("{}:{}", NameOf(collection), listed.id)] = std::move(field);
    ids.push_back(std::move(listed.id));
  }
  return result;
}

NamedBytes ExportBrowsed(const Context& context, const BrowseRequest& request) {
  CatalogResult catalog{.columns = VisibleColumns(context)};
  for (const Browsed& it : FindEntries(context, request))
    catalog.rows.push_back({CatalogName(it.collection, it.entry.id),
                            VisibleFields(context.archive(), it.entry.key, catalog.columns)});
  return {"collection.csv", ToBytes(ToCsvFile(MakeCatalogTable(std::move(catalog))))};
}

ValuesResult ColumnValues(const Context& context, const ValuesRequest& request) {
  const std::string column = VisibleColumn(VisibleColumns(context), request.column);
  const std::string wanted = FoldForSearch(request.text);
  const auto shown = KindsByKey(context.archive());
  std::map<std::string, CountedValue> counted;
  ForEachCatalogEntry(context.archive(), [&](std::uint64_t key, const CatalogEntry& entry) {
    const auto field = entry.find(column);
    if (field == entry.end() || !shown.contains(key)) return;
    const std::string folded = CaseFold(field->second);
    if (wanted.empty() || FoldForSearch(folded).find(wanted) != std::string::npos)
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

#include "service/id_column.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <string_view>

#include "base/error.h"

namespace ostraca {
namespace {

struct ColumnSurvey {
  std::size_t place = 0;
  std::size_t matches = 0;
  bool is_unique = true;
  bool is_running = false;  // Whole numbers in any order, under a heading that databases give.
};

ColumnSurvey Survey(const WholeTable& table, std::size_t place,
                    const std::unordered_set<std::string>& ids) {
  const std::string name = ColumnKey(table.header[place]);
  ColumnSurvey survey{.place = place, .is_running = name == "id" || name == "objectid"};
  std::unordered_set<std::string_view> values;
  for (const TableRow& row : table.rows) {
    const std::string& cell = row.cells[place];
    if (cell.empty()) continue;
    survey.matches += ids.count(cell);
    survey.is_unique = values.insert(cell).second && survey.is_unique;
    std::int64_t number = -1;
    std::from_chars(cell.data(), cell.data() + cell.size(), number);
    survey.is_running = survey.is_running && std::to_string(number) == cell;
  }
  survey.is_unique = survey.is_unique && !values.empty();
  return survey;
}

bool HaveSameCells(const WholeTable& table, std::size_t a, std::size_t b) {
  return std::ranges::all_of(table.rows,
                             [&](const TableRow& row) { return row.cells[a] == row.cells[b]; });
}

[[noreturn]] void FailAmbiguous(const WholeTable& table, std::size_t a, std::size_t b) {
  Fail(ErrorKind::kBadInput,
       "both \"{:.100}\" and \"{:.100}\" could hold the ids, so nothing was stored; {}",
       table.header[a], table.header[b], Remedy::kNameIdColumn);
}

// A running number is taken for the ids only if no other column could hold them.
void RefuseRivals(const WholeTable& table, const ColumnSurvey& running,
                  const std::unordered_set<std::string>& ids) {
  for (std::size_t place = 0; place < table.header.size(); ++place) {
    if (HaveSameCells(table, place, running.place)) continue;
    const ColumnSurvey other = Survey(table, place, ids);
    const std::string name = "_" + ColumnKey(table.header[place]);
    const auto has = [&](std::initializer_list<const char*> words) {
      return std::ranges::any_of(
          words, [&](const char* word) { return name.find(word) != std::string::npos; });
    };
    const bool names_ids = name.ends_with("_id") || name.ends_with("_no") ||
                           name.ends_with("_nr") || has({"num", "name", "code"});
    // Under another heading, a few small measurements would match numeric ids by chance.
    const bool matches_many =
        other.is_unique && other.matches >= std::max<std::size_t>(10, running.matches / 2);
    if (matches_many || (names_ids && (other.matches > 0 || running.matches == 0 ||
                                       has({"sherd", "scan", "file"}))))
      FailAmbiguous(table, running.place, place);
  }
}

}  // namespace

const std::vector<std::string>& IdHeadings() {
  static const std::vector<std::string> kAll{"id",       "object_id", "sherd_id", "scan_id",
                                             "objectid", "sherdid",   "scanid"};
  return kAll;
}

std::size_t ChooseIdColumn(const WholeTable& table, const std::unordered_set<std::string>& ids) {
  std::vector<ColumnSurvey> choices;
  for (std::size_t place = 0; place < table.header.size(); ++place) {
    const auto is_copy = [&](const ColumnSurvey& it) {
      return HaveSameCells(table, it.place, place);
    };
    if (std::ranges::count(IdHeadings(), ColumnKey(table.header[place])) > 0 &&
        std::ranges::none_of(choices, is_copy))
      choices.push_back(Survey(table, place, ids));
  }
  if (choices.size() == 1 && choices[0].is_running) RefuseRivals(table, choices[0], ids);

  const auto matches = [](const ColumnSurvey& it) { return it.matches > 0; };
  const auto is_sure = [&](const ColumnSurvey& it) { return !it.is_running && matches(it); };
  if (std::ranges::any_of(choices, is_sure)) {
    std::erase_if(choices, std::not_fn(is_sure));
  } else if (std::ranges::none_of(choices, matches) &&
             !std::ranges::all_of(choices, &ColumnSurvey::is_running)) {
    std::erase_if(choices, std::mem_fn(&ColumnSurvey::is_running));
  }
  if (choices.size() > 1) FailAmbiguous(table, choices[0].place, choices[1].place);
  return choices.at(0).place;
}

}  // namespace ostraca

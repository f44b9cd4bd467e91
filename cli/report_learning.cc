// The part of report.h that is about weights, training and evaluation.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"

namespace ostraca {

void Print(const WeightsResult& result, Style style) {
  Write(result,
        TableOf(Json::array({result}), {{"/id"}, {"/shipped"}, {"/stale"}, {"/note"}}, style),
        style);
  if (result.stale > 0)
    PrintError(fmt::format(
        "{} sherds still have features from other weights; run `ostraca reindex`", result.stale));
}

void Print(const EvaluateResult& result, Style style) {
  PrintErrors(result.failed);
  Table table{{"figure", "value"}};
  const auto add = [&](const std::string& name, const Json& value) {
    table.rows.push_back({{name}, CellOf(value, 3)});
  };
  if (const auto& search = result.search) {
    add("labelled sherds", search->sherds.size());
    for (const std::size_t rank : {1U, 2U, 3U, 5U, 10U, 20U})
      add(fmt::format("rank-{}", rank), search->cmc.at(rank - 1));
    add("mAP of find", search->map);
    add("right matches", search->right_matches);
    add("wrong matches", search->wrong_matches);
  }
  if (const auto& curves = result.curves) {
    add("masks", result.masks.size());
    add("precision", curves->precision);
    add("recall", curves->recall);
    add("F", curves->f);
  }
  Write(result, table, style);
}

void PrintTrained(const std::string& file, const std::string& note,
                  const std::vector<double>& losses, Style style) {
  // One step's loss is noisy, so these are the means of the first and last tenth.
  const auto tenth = std::max<std::ptrdiff_t>(1, std::ssize(losses) / 10);
  const auto mean = [&](const auto& from) {
    return std::accumulate(from, from + tenth, 0.0) / static_cast<double>(tenth);
  };
  const Json json{{"weights", file},
                  {"first_loss", mean(losses.begin())},
                  {"last_loss", mean(losses.rbegin())},
                  {"note", note}};
  Write(json,
        TableOf(Json::array({json}),
                {{"/weights"}, {"/first_loss", 3}, {"/last_loss", 3}, {"/note"}}, style),
        style);
  if (style == Style::kTable) PrintLine(fmt::format("To use them: `ostraca weights {}`.", file));
}

}  // namespace ostraca

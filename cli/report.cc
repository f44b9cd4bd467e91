#include "cli/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/progress.h"

namespace ostraca {

void WriteSummaries(const Json& result, const std::vector<Summary>& summaries, Style style) {
  Json rows = Json::array();
  for (const Summary& summary : summaries) {
    std::vector<std::string> notes;
    if (summary.approximate_scale) notes.emplace_back("approximate scale");
    if (summary.source_missing) notes.emplace_back("source missing");
    if (std::ranges::count(summary.warnings, kSourceChanged) > 0)
      notes.emplace_back("source changed");
    if (summary.stale) notes.emplace_back("stale");
    rows.emplace_back(summary)["notes"] = fmt::format("{}", fmt::join(notes, ", "));
  }
  const std::vector<Column> columns{{"/id"},
                                    {"/kind"},
                                    {"/extent/width_mm", 0},
                                    {"/extent/height_mm", 0},
                                    {"/extent/area_mm2", 0},
                                    {"/units"},
                                    {"/mm_per_px", 3},
                                    {"/scale_basis"},
                                    {"/polarity"},
                                    {"/notes"}};
  WriteRows(result, rows, columns, style);
}

void PrintWarnings(const std::vector<Summary>& summaries) {
  for (const Summary& summary : summaries) {
    for (const std::string& warning : summary.warnings) PrintError(summary.id + ": " + warning);
  }
}

void PrintErrors(const std::vector<Failure>& failures) {
  std::vector<std::string> lines;
  lines.reserve(failures.size());
  for (const Failure& failure : failures) lines.push_back(failure.id + ": " + failure.message);
  PrintErrorLines(lines);
}

}  // namespace ostraca

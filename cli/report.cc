#include "cli/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/output.h"
#include "cli/progress.h"
#include "service/subject.h"

namespace ostraca {
namespace {

Table SummaryTable(const std::vector<Summary>& summaries, Style style) {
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
  return TableOf(rows,
                 {{"/id"},
                  {"/kind"},
                  {"/extent/width_mm", 0},
                  {"/extent/height_mm", 0},
                  {"/extent/area_mm2", 0},
                  {"/units"},
                  {"/mm_per_px", 3},
                  {"/scale_basis"},
                  {"/polarity"},
                  {"/notes"}},
                 style);
}

void Warn(const std::vector<Summary>& summaries) {
  for (const Summary& summary : summaries) {
    for (const std::string& warning : summary.warnings) PrintError(summary.id + ": " + warning);
  }
}

// A terminal has no room for a column that is empty.
Table WithDecisions(Json hits, std::vector<Column> columns, Style style) {
  bool any = style == Style::kCsv;
  for (Json& hit : hits) {
    std::vector<std::string> texts;
    for (const DecisionView& it : hit["decisions"].get<std::vector<DecisionView>>())
      texts.push_back(fmt::format("{} {} ({})", NameOf(it.relation), NameOf(it.ruling), it.by));
    any = any || !texts.empty();
    hit["decisions"] = fmt::format("{}", fmt::join(texts, ", "));
  }
  if (any) columns.push_back({"/decisions"});
  return TableOf(hits, columns, style);
}

std::string Describe(const Summary& object) {
  std::string text(NameOf(object.kind));
  if (object.extent)
    text += fmt::format(", {:.0f} x {:.0f} mm", object.extent->width_mm, object.extent->height_mm);
  if (object.polarity) {
    text += fmt::format(", {} is raised, {:.3g} mm a pixel{}", NameOf(*object.polarity),
                        object.mm_per_px.value_or(0),
                        object.scale_basis == ScaleSource::kFromFile ? " by its DPI" : "");
  }
  return text;
}

}  // namespace

void Print(const ListResult& result, Style style) {
  std::vector<Summary> all = result.objects;
  all.insert(all.end(), result.designs.begin(), result.designs.end());
  Write(result, SummaryTable(all, style), style);
  if (all.empty() && style == Style::kTable)
    PrintLine("Nothing to list. `ostraca add` and `ostraca design add` take files in.");
}

void Print(const ShowResult& result, Style style) {
  Json json = result.summary;
  json.update(Json(result));
  json.erase("summary");
  Write(json, FieldsOf(json), style);
}

void Print(const SegmentResult& result, Style style) {
  Warn(result.objects);
  Write(result, SummaryTable(result.objects, style), style);
}

void Print(const ChangeResult& result, Style style) {
  Warn(result.objects);
  Write(result, SummaryTable(result.objects, style), style);
}

void Print(const RemoveResult& result, Style style) {
  Table table{{"what", "name"}};
  for (const std::string& id : result.removed) table.rows.push_back({{"removed"}, {id}});
  for (const StoredFile& file : result.deleted_originals) {
    table.rows.push_back({{"deleted the original, which nothing else needs"}, {file.name}});
  }
  for (const StoredFile& file : result.kept_originals) {
    table.rows.push_back({{"kept the original, which others need"}, {file.name}});
  }
  Write(result, table, style);
  if (style == Style::kTable) PrintLine(result.note);
}

void Print(const SearchResult& result, Style style) {
  for (const std::string& warning : result.warnings) PrintError(warning);
  const bool has_designs = !result.hits.empty() && !result.hits[0].design.empty();
  Json json = result;
  for (int rank = 1; Json & hit : json["hits"]) {
    hit.erase(has_designs ? "object" : "design");
    hit["rank"] = rank++;
  }
  Write(json,
        WithDecisions(json["hits"],
                      {{"/rank"},
                       {has_designs ? "/design" : "/object"},
                       {"/score", 2},
                       {"/verdict"},
                       {"/chamfer_mm", 2},
                       {"/overlap_mm2", 0},
                       {"/pose/x_mm", 1},
                       {"/pose/y_mm", 1},
                       {"/pose/turn_deg", 0},
                       {"/pose/scale", 2},
                       {"/pose/mirrored"}},
                      style),
        style);
  if (result.hits.empty() && style == Style::kTable) PrintLine("No hits.");
}

void Print(const SimilarResult& result, Style style) {
  for (const std::string& warning : result.warnings) PrintError(warning);
  Json json = result;
  Json rows = Json::array();
  for (const SimilarHit& hit : result.hits) {
    Json& listed = json["hits"][rows.size()];
    listed["rank"] = rows.size() + 1;
    Json& row = rows.emplace_back(listed);
    // Files' units differ, so on a terminal each hit gets the digits that its own size calls for.
    const double steps = std::pow(10, 3 - std::floor(std::log10(hit.radius)));
    const auto& [x, y, z] = hit.center;
    for (const auto& [name, value] : {std::pair("x", x),
                                      {"y", y},
                                      {"z", z},
                                      {"radius", hit.radius},
                                      {"residual", hit.residual}}) {
      row[name] = style == Style::kTable ? std::round(value * steps) / steps : value;
    }
  }
  Write(json,
        WithDecisions(rows,
                      {{"/rank"},
                       {"/object"},
                       {"/kind"},
                       {"/score", 2},
                       {"/x"},
                       {"/y"},
                       {"/z"},
                       {"/radius"},
                       {"/mirrored"},
                       {"/residual"}},
                      style),
        style);
  if (result.hits.empty() && style == Style::kTable) PrintLine("No hits.");
}

void PrintAdded(const AddedFile& file, bool dry_run, Style style) {
  const bool is_new = file.outcome == Outcome::kAdded || file.outcome == Outcome::kReplaced;
  if (file.outcome == Outcome::kFailed || file.outcome == Outcome::kHeld)
    PrintError(file.path + ": " + file.message);
  if (style == Style::kTable) {
    for (const Summary& object : file.objects) {
      PrintLine(fmt::format("{}{:<9}  {}  ({})", dry_run && is_new ? "would be " : "",
                            NameOf(file.outcome), object.id,
                            file.outcome == Outcome::kDuplicate ? "the same bytes as " + file.path
                                                                : Describe(object)));
    }
    if (is_new && !dry_run && file.objects.size() > 1) {
      PrintLine(fmt::format("           a tray: `ostraca show {} --out DIR` draws which is which",
                            file.objects[0].id));
    }
  }
  if (is_new) Warn(file.objects);
}

void PrintAddResult(const std::vector<AddedFile>& files, bool dry_run, Style style) {
  Json json{{"dry_run", dry_run}};
  std::vector<std::string> counts;
  for (const char* name : EnumNames(Outcome())) {
    const auto count = std::ranges::count(files, FromName<Outcome>(name), &AddedFile::outcome);
    json[name] = count;
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name));
  }
  if (style == Style::kTable) {
    PrintLine(fmt::format("Files: {}{}{}", fmt::join(counts, ", "), counts.empty() ? "none" : "",
                          dry_run ? " (a dry run: nothing was stored)" : ""));
    if (json["skipped"] > 0)
      PrintLine("Skipped files are no scans or drawings; --csv says why of each.");
    return;
  }
  Table table{{"path", "outcome", "id", "message"}};
  for (const AddedFile& file : files) {
    for (const Summary& object : file.objects.empty() ? std::vector<Summary>(1) : file.objects) {
      table.rows.push_back(
          {{file.path}, {std::string(NameOf(file.outcome))}, {object.id}, {file.message}});
    }
  }
  json["files"] = files;
  Write(json, table, style);
}

void PrintErrors(const std::vector<Failure>& failures) {
  std::vector<std::string> lines;
  lines.reserve(failures.size());
  for (const auto& [name, message] : failures)
    lines.push_back(fmt::format("{}: {}", name, message));
  PrintErrorLines(lines);
}

void PrintFailure(const std::string& message, Style style) {
  PrintError(message);
  if (style == Style::kJson) Write({{"error", message}}, {}, style);
}

}  // namespace ostraca

#include "cli/commands/commands.h"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "cli/progress.h"
#include "server/settings.h"

namespace ostraca {

int Run(const std::vector<std::string>& words, Trainer train) {
  return ParseAndRun([train](Command program) { DeclareAllCommands(program, train); }, words);
}

void DeclareAllCommands(Command program, Trainer train) {
  DeclareObjectCommands(program);
  DeclareReindex(program);
  DeclareSearchCommands(program);
  DeclareGroupCommands(program);
  DeclareDistributionCommands(program);
  DeclareBagCommands(program);
  DeclareDemo(program);
  DeclareCatalogCommands(program);
  DeclareCurationCommands(program);
  DeclareAdminCommands(program);
  DeclareLearningCommands(program, train);
}

void AddScanOptions(Command command, ScanOptions& settings, InputFiles files) {
  command.Number("--mm-per-px", settings.mm_per_px, 1e-4, 100, "The pixel size of images");
  command.Number("--length", settings.length_mm, 1, 1e6,
                 "The object's greatest length in mm, in place of any other scale");
  command
      .Value("--page", settings.page, "Of a TIFF or PDF file (default: add all, search the first)")
      .Range(1, 100'000);
  command.Choice<Polarity>(
      "--polarity", settings.polarity,
      "The tone of a picture that is raised on the sherd (default: by its content)");
  if (files != InputFiles::kDrawings) {
    command.Choice<Units>("--units", settings.units,
                          "Of 3D files (default: as the file says, or else mm)");
    command.Number("--mm-per-unit", settings.mm_per_unit, 1e-9, 1e9, "Any other scale of 3D files");
    command
        .Value("--columns", settings.columns,
               "Which columns of a point file are x, y and z, by number from 1 or by heading")
        .TypeName("X,Y,Z");
    command.Choice<StatedKind>("--kind", settings.kind,
                               "Default: sherd or relief, by size and shape",
                               {"sherd", "relief", "rubbing"});
    command.Choice<Face>(
        "--face", settings.face,
        "The axis of a 3D file that the decorated face looks along, or a vessel's side");
    command.Number("--mm-per-level", settings.mm_per_level, 1e-9, 1e4,
                   "The height of one grey level of a depth image, which lets it be unrolled");
  }
  if (files == InputFiles::kScans) return;
  command.OnFlag(
      "--approximate-scale", [&settings] { settings.approximate_scale = true; },
      "Search a drawing over a wider range of sizes (the default for a scale from its DPI)");
  const auto exact = [&settings] { settings.approximate_scale = false; };
  command.OnFlag("--exact-scale", exact, "Search it over the usual range")
      .Excludes("--approximate-scale");
}

void AddWhereOption(Command command, std::vector<std::string>& where) {
  command.List("--where", "COLUMN=VALUE", where, "Only what the catalogue says this of");
}

const OptionalPath& AddRegionOptions(Command command, std::vector<FilePoint>& at, double& radius) {
  const auto take = [&at](const std::string& text) {
    const std::vector<double> point = ParseNumbers(
        "--at", text, 3, 3, "give a point as x,y,z, or as \"x;y;z\" with decimal commas");
    at.push_back({point[0], point[1], point[2]});
  };
  command.OnEachValue("--at", "X,Y,Z", take,
                      "The middle of the region, in the file's own coordinates");
  command.Number("--radius", radius, 1e-12, 1e12, "Its radius, in the file's own units");
  auto& vertices = command.Make<OptionalPath>();
  command.Path("--vertices", "FILE", vertices,
               "Or its vertices: their numbers in the object's file, from 0");
  return vertices;
}

const OptionalPath& AddOutOption(Command command, const std::string& help) {
  auto& out = command.Make<OptionalPath>();
  command.Path("--out", "DIR", out, help);
  return out;
}

void AddPolygonOption(Command command, const std::string& name,
                      std::vector<std::vector<double>>& corners, const std::string& help) {
  const auto take = [name, &corners](const std::string& text) {
    corners = ParsePolygon(name, text);
  };
  command.OnValue(name, "\"X,Y X,Y ...\"", take, help);
}

void WriteSummaries(Json result, const std::vector<Summary>& summaries, Style style) {
  if (style == Style::kJson) return Write(std::move(result), {}, style);
  Json rows = Json::array();
  for (const Summary& summary : summaries) {
    std::vector<std::string> notes;
    if (summary.approximate_scale) notes.emplace_back("approximate scale");
    if (summary.source_missing) notes.emplace_back("source missing");
    if (std::ranges::count(summary.warnings, kSourceChanged) > 0)
      notes.emplace_back("source changed");
    if (summary.is_rubbing) notes.emplace_back("rubbing");
    if (summary.is_reconstructed) notes.emplace_back("reconstructed");
    if (summary.side_in_doubt) notes.emplace_back("side in doubt");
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

void AddByOption(Command command, std::string& by) {
  command.Value("--by", by, "Who (default: your user name)").TypeName("NAME");
}

void DefaultToUserName(std::string& by) {
  const passwd* const user = getpwuid(getuid());
  if (by.empty() && user != nullptr) by = user->pw_name;
}

Client ConnectWithColumnPolicy(const Invocation& run) {
  const ArchiveFolder folder(run.RequireArchive());
  ServiceOptions options;
  if (std::filesystem::exists(folder.SettingsFile()))
    options.columns = ReadSettings(folder.SettingsFile()).catalog;
  return {folder.root(), run.task, options};
}

}  // namespace ostraca

// The commands that take an id or a file: `identify`, `find`, `similar` and `segment`.

#include "service/search.h"

#include <fmt/format.h>

#include <cmath>

#include "base/files.h"
#include "cli/commands/commands.h"
#include "cli/commands/picture_options.h"
#include "cli/commands/subjects.h"
#include "cli/progress.h"
#include "cli/user_files.h"
#include "service/display.h"
#include "service/similar.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

// Adds a column of decisions: always in CSV, and on a terminal only if there are any.
void WriteHits(const Json& result, Json hits, std::vector<Column> columns, Style style,
               const std::vector<Column>& last = {}) {
  bool any = style == Style::kCsv;
  for (Json& hit : hits) {
    std::vector<std::string> texts;
    for (const DecisionView& it : hit["decisions"].get<std::vector<DecisionView>>())
      texts.push_back(fmt::format("{} {} ({})", NameOf(it.relation), NameOf(it.ruling), it.by));
    if (hit.value("confirmed_elsewhere", false)) texts.emplace_back("confirmed at another pose");
    if (hit["beyond_top"] == true) texts.emplace_back("not among the best");
    if (hit.value("is_own_sherd", false)) texts.emplace_back("reconstructed from this sherd");
    any = any || !texts.empty();
    hit["decisions"] = fmt::format("{}", fmt::join(texts, ", "));
  }
  if (any) columns.push_back({"/decisions"});
  columns.insert(columns.end(), last.begin(), last.end());
  WriteRows(result, hits, columns, style);
  if (hits.empty()) PrintNote("No hits.", style);
}

void Print(const SearchResult& result, Style style) {
  for (const std::string& warning : result.warnings) PrintError(warning);
  const bool has_designs = !result.hits.empty() && !result.hits[0].design.empty();
  Json json = result;
  for (Json& hit : json["hits"]) hit.erase(has_designs ? "object" : "design");
  const std::vector<Column> columns{{"/rank"},
                                    {has_designs ? "/design" : "/object"},
                                    {"/score", 2},
                                    {"/verdict"},
                                    {"/chamfer_mm", 2},
                                    {"/overlap_mm2", 0},
                                    {"/pose/x_mm", 1},
                                    {"/pose/y_mm", 1},
                                    {"/pose/turn_deg", 0},
                                    {"/pose/scale", 2},
                                    {"/pose/mirrored"}};
  WriteHits(json, json["hits"], columns, style);
}

void Print(const SimilarResult& result, Style style) {
  for (const std::string& warning : result.warnings) PrintError(warning);
  Json rows = Json::array();
  for (const SimilarHit& hit : result.hits) {
    Json& row = rows.emplace_back(hit);
    // Files' units differ, so on a terminal the precision is four significant digits of the radius.
    const double steps = std::pow(10, 3 - std::floor(std::log10(hit.radius)));
    const auto set = [&](const char* name, double value) {
      row[name] = style == Style::kTable ? std::round(value * steps) / steps : value;
    };
    for (std::size_t axis = 0; const char* name : {"x", "y", "z"}) set(name, hit.center.at(axis++));
    set("radius", hit.radius);
    set("residual", hit.residual);
  }
  const std::vector<Column> columns{{"/rank"},     {"/object"},  {"/kind"}, {"/score", 2},
                                    {"/x"},        {"/y"},       {"/z"},    {"/radius"},
                                    {"/mirrored"}, {"/residual"}};
  WriteHits(result, rows, columns, style, {{"/verdict"}, {"/chance_hits", 2}});
}

// `only` is the collection that the subject must be in.
void DeclareSearch(Command command, OperationId<SearchRequest, SearchResult> operation,
                   const std::string& operand, std::optional<Collection> only) {
  auto& request = command.Make<SearchRequest>();
  auto& corners = command.Make<std::vector<std::vector<double>>>();
  SearchOptions& options = request.options;
  command.Operand(operand, request.subject.name);
  command.Value("--top", options.top, "How many hits").ShowDefault().Range(1, 1'000'000);
  if (!only) command.Flag("--all", request.all, "Go on to all that are likely or confirmed");
  const PictureOptions& pictures =
      PictureOptions::Declare(command, "Write an overlay of each hit, and a contact sheet, here",
                              only ? std::vector<std::string>{"hits", "pair"}
                                   : std::vector<std::string>{"hits", "pair", "in-place"});
  command.Number("--scale-range", options.scale_range, 0, 100 * kWidestScaleRange,
                 fmt::format("How far sizes may differ, in percent (default: {:g})",
                             100 * options.scale_range),
                 0.01);
  command.Flag("--mirror", options.mirror, "Also try the mirror image");
  command.Flag("--exhaustive", options.exhaustive, "Fit every candidate, without the index");
  command.Choice<PatternReranker>("--rank", options.rank,
                                  "`chamfer` is a slow baseline: the least rigid Chamfer distance");
  command.List("--among", "ID", request.among, "Search only this id");
  if (!only) command.Flag("--designs", request.designs, "Rank the designs that are like a design");
  AddWhereOption(command, request.where);
  AddPolygonOption(command, "--region", corners,
                   "Search with this part only: mm from a sherd's centre or a drawing's corner");
  AddScanOptions(command, request.subject.settings, only ? InputFiles::kScans : InputFiles::kBoth);
  command.OnRun([&, operation, only](const Invocation& run) {
    ResolveSubject(request.subject, request.designs ? Collection::kDesigns : only, run);
    for (const std::vector<double>& corner : corners) {
      if (corner.size() != 2) Fail(ErrorKind::kUsage, "each corner of a region is x,y");
      request.region.push_back({corner[0], corner[1]});
    }
    pictures.Ask(request);
    SearchResult result = run.Connect().Call(operation, request);
    pictures.Save(result.pictures);
    Print(result, run.style);
    return result.failed.empty() ? 0 : 1;
  });
}

void DeclareSimilar(Command command) {
  auto& request = command.Make<SimilarRequest>();
  command.Operand("OBJECT", request.subject.name);
  const OptionalPath& vertices = AddRegionOptions(command, request.at, request.radius);
  command.Value("--top", request.options.top, "How many hits")
      .ShowDefault()
      .Range(1, static_cast<int>(kMaxSimilarHits));
  const PictureOptions& pictures = PictureOptions::Declare(
      command, "Write a contact sheet, and a coloured mesh of each hit, here", {"hits", "pair"});
  command.List("--within", "ID", request.within, "Search only this id");
  AddWhereOption(command, request.where);
  command.Flag("--others", request.others, "Leave out the object itself");
  command.Choice<Kind>("--only", request.only, "Search only this kind of object",
                       {"relief", "sherd"});
  command.Number("--min-radius-mm", request.min_radius_mm, 0, 1e9,
                 "Leave out hits that are truly smaller");
  command.Number("--max-radius-mm", request.max_radius_mm, 0, 1e9,
                 "Leave out hits that are truly larger");
  command.OnEachValue(
      "--like", "PLACE", [&](const std::string& word) { request.like.push_back(ParsePlace(word)); },
      "Another example of what is wanted: region:NAME, or ID@X,Y,Z,RADIUS");
  command.OnEachValue(
      "--unlike", "PLACE",
      [&](const std::string& word) { request.unlike.push_back(ParsePlace(word)); },
      "An example of what is not");
  command.Flag("--decided", request.decided,
               "Take a saved region's confirmed and rejected hits as examples");
  command.Flag("--exhaustive", request.options.exhaustive,
               "Compare every stored patch at every turn, without the index");
  command.Choice<ReliefReranker>(
      "--rank", request.options.rank,
      "All but the first two are weak baselines: `bayes` is the fusion of points and segments");
  AddScanOptions(command, request.subject.settings, InputFiles::kScans);
  command.OnRun([&](const Invocation& run) {
    ResolveSubject(request.subject, Collection::kObjects, run);
    if (vertices) request.vertices = ReadVertices(*vertices);
    pictures.Ask(request);
    SimilarResult result = run.Connect().Call(kSimilar, request);
    pictures.Save(result.pictures);
    Print(result, run.style);
    return result.failed.empty() ? 0 : 1;
  });
}

SegmentResult SegmentSubject(ObjectRef& subject, const Invocation& run) {
  if (run.archive.empty() && !IsArchive(".") && fs::exists(subject.name)) {
    LoadSubject(subject, std::nullopt, run.task);
    return SegmentFile(subject, run.task);
  }
  ResolveSubject(subject, std::nullopt, run);
  return run.Connect().Call(kSegment, subject);
}

void DeclareSegment(Command command) {
  auto& subject = command.Make<ObjectRef>();
  command.Operand("SCAN", subject.name);
  const OptionalPath& out = AddOutOption(command, "Where to (default: the current folder)");
  AddScanOptions(command, subject.settings, InputFiles::kBoth);
  command.OnRun([&](const Invocation& run) {
    SegmentResult result = SegmentSubject(subject, run);
    for (const NamedBytes& picture : result.pictures) {
      const fs::path path = OutputPath(picture, out);
      if (picture.name.ends_with("-mask.png") && fs::exists(path) &&
          ReadFile(path) != picture.bytes) {
        Fail(ErrorKind::kConflict,
             "{} differs from the mask that would replace it, and may have been corrected by hand; "
             "delete it, or name another folder with --out",
             path.string());
      }
    }
    SavePictures(result.pictures, out);
    PrintWarnings(result.objects);
    WriteSummaries(result, result.objects, run.style);
  });
}

}  // namespace

void DeclareSearchCommands(Command program) {
  DeclareSearch(
      program.AddCommand("identify", "Rank the designs that a sherd (an id or a file) may carry"),
      kIdentify, "SHERD", Collection::kObjects);
  DeclareSearch(
      program.AddCommand(
          "find", "Rank the sherds that carry a design or overlap a sherd (an id or a file)"),
      kFind, "PATTERN", std::nullopt);
  DeclareSimilar(program.AddCommand(
      "similar", "Rank the places that are like a marked region, or a fragment (an id or a file)"));
  DeclareCompare(program.AddCommand(
      "compare", "Register two objects, regions or sherds, and show how they differ"));
  DeclareSegment(program.AddCommand("segment", "Write the relief and curves of an id or a file"));
}

}  // namespace ostraca

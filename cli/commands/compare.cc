// The command `compare`.

#include "service/compare.h"

#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/commands/picture_options.h"
#include "cli/commands/subjects.h"
#include "cli/progress.h"

namespace ostraca {
namespace {

void Print(const CompareResult& result, Style style) {
  for (const std::string& warning : result.warnings) PrintError(warning);
  Json summary = result;
  const Json json = summary;
  summary["differences"] = result.differences.size();
  summary["marks"] = result.marks.size();
  WriteRows(json, Json::array({summary}),
            {{"/first"},
             {"/second"},
             {"/verdict"},
             {"/score", 2},
             {"/overlap", 2},
             {"/size_ratio", 3},
             {result.pose ? "/marks" : "/differences"}},
            style);
  for (int number = 1; const auto& [center, radius, depth] : result.differences) {
    PrintNote(fmt::format("{:2}. {} is {:.3g} {} at {:.5g}, over a radius of {:.3g}", number++,
                          result.second, std::abs(depth), depth > 0 ? "higher" : "lower",
                          fmt::join(center, ","), radius),
              style);
  }
  for (int number = 1; const auto& [from, to, score] : result.marks) {
    PrintNote(fmt::format("{:2}. both have a raised line from {:.0f} to {:.0f} mm that drawing {} "
                          "lacks, score {:.1f}",
                          number++, fmt::join(from, ","), fmt::join(to, ","),
                          result.design.value_or(""), score),
              style);
  }
}

Compared Resolve(const std::string& word, const ScanOptions& settings, const Invocation& run) {
  const Example place = ParsePlace(word);
  ObjectRef subject{.name = place.name, .settings = settings};
  ResolveSubject(subject, Collection::kObjects, run);
  return {place.name, std::move(subject.file), subject.settings, place.at, place.radius};
}

}  // namespace

void DeclareCompare(Command command) {
  auto& first = command.Make<std::string>();
  auto& second = command.Make<std::string>();
  auto& settings = command.Make<ScanOptions>();
  command.Operand("FIRST", first);
  command.Operand("SECOND", second);
  const PictureOptions& pictures = PictureOptions::Declare(
      command, "Write a picture, and the deviation map as a coloured mesh, here");
  AddScanOptions(command, settings, InputFiles::kScans);
  command.OnRun([&](const Invocation& run) {
    CompareRequest request{Resolve(first, settings, run), Resolve(second, settings, run)};
    pictures.Ask(request);
    if (!request.first.file && !request.second.file && Json(settings) != Json(ScanOptions()))
      Fail(ErrorKind::kUsage, "both are stored, with their own options; {}", Remedy::kSetOptions);
    CompareResult result = run.Connect().Call(kCompare, request);
    pictures.Save(result.pictures);
    Print(result, run.style);
  });
}

}  // namespace ostraca

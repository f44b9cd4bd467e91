#include <fmt/format.h>

#include <filesystem>

#include "base/files.h"
#include "cli/commands/commands.h"
#include "service/groups.h"
#include "synthetic/datasets.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct DemoRequest {
  fs::path folder = "ostraca-demo";
  SherdDatasetOptions simulation{.undrawn_sherds = 14};
  int reliefs = 3;
  bool serve = false;
};

void Narrate(const std::string& line) {
  Emit("\n");
  PrintLine(line);
}

std::vector<Words> PlanSteps(const fs::path& folder, const SherdTruth& first,
                             const std::vector<MotifTruth>& motifs) {
  const std::string archive = folder / "archive";
  const std::string pictures = folder / "pictures";
  const std::string mm_per_px = fmt::format("{}", kSimulatedMmPerPx);
  std::vector<Words> steps{
      {"init", archive},
      {"-C", archive, "design", "add", folder / "designs", "--mm-per-px", mm_per_px},
      {"-C", archive, "add", folder / "scans", "--mm-per-px", mm_per_px},
      {"-C", archive, "catalog", "import", folder / "catalog.csv"},
      {"-C", archive, "identify", first.sherd, "--top", "5", "--out", pictures},
      {"-C", archive, "find", first.design, "--top", "5", "--out", pictures}};
  if (motifs.empty()) return steps;
  const auto& [object, planted] = motifs.front();
  steps.push_back({"-C", archive, "add", folder / "reliefs", "--units", "mm", "--kind", "relief"});
  steps.push_back({"-C", archive, "similar", object,
                   fmt::format("--at={:.0f}", fmt::join(planted.centre, ",")), "--radius",
                   fmt::format("{:.0f}", planted.radius), "--top", "7", "--out", pictures});
  return steps;
}

void PrintGroundTruth(const std::string& pictures, const std::vector<SherdTruth>& truths,
                      const std::vector<MotifTruth>& motifs) {
  const SherdTruth& first = truths.front();
  Words stamped;
  for (const SherdTruth& truth : truths) {
    if (truth.design == first.design) stamped.push_back(truth.sherd);
  }
  Narrate(fmt::format("The truth: {} was stamped on {}. Open {}/{}-sheet.png to see the evidence.",
                      first.design, fmt::join(stamped, ", "), pictures, first.sherd));
  if (motifs.empty()) return;
  Words carved;
  for (const auto& [object, planted] : motifs) {
    if (planted.motif == motifs.front().planted.motif) carved.push_back(object);
  }
  Narrate(fmt::format("The marked motif, the first of these, is on {}. See {}/{}-sheet.png.",
                      fmt::join(carved, ", "), pictures, motifs.front().object));
}

int RunSteps(const std::vector<Words>& steps, const TaskContext& task) {
  for (Words words : steps) {
    Narrate(fmt::format("$ ostraca {}", fmt::join(words, " ")));
    words.insert(words.end(), {"--threads", std::to_string(task.threads)});
    if (const int status = Run(words); status != 0) return status;
  }
  return 0;
}

// Groups the sherds, and rebuilds the design of the largest group that has no drawing.
int RebuildUndrawn(const fs::path& folder, const SherdTruth& undrawn, const TaskContext& task) {
  const std::string archive = folder / "archive";
  const std::string pictures = folder / "pictures";
  if (const int status = RunSteps({{"-C", archive, "groups", "--undrawn"}}, task); status != 0)
    return status;
  const GroupsResult found = Client(archive, task).Call(kGroups, {.undrawn = true});
  if (found.groups.empty()) return 0;
  const int status = RunSteps({{"-C", archive, "reconstruct", "group:" + found.groups.front().id,
                                "--save", "rebuilt", "--out", pictures}},
                              task);
  Narrate(
      fmt::format("The truth: the drawing {}/truth/{}.png was kept out of the archive. Compare it "
                  "with {}/rebuilt-drawing.png.",
                  folder.string(), undrawn.design, pictures));
  return status;
}

int RunDemo(const DemoRequest& request, const Invocation& run) {
  if (run.style != Style::kTable)
    Fail(ErrorKind::kUsage, "the demo is for reading; it has no --json or --csv");
  const fs::path& folder = request.folder;
  if (fs::exists(folder) && !fs::is_empty(folder)) {
    Fail(ErrorKind::kConflict, "{} is not empty; delete it, or name another folder",
         folder.string());
  }
  const SherdDatasetOptions& options = request.simulation;
  Narrate(fmt::format("Simulating {} designs, {} worn sherds and {} reliefs in {}", options.designs,
                      options.sherds + options.undrawn_sherds, request.reliefs, folder.string()));
  const auto write = [&](const NamedBytes& file) { WriteFile(folder / file.name, file.bytes); };
  const std::vector<SherdTruth> truths = SimulateSherdDataset(options, write, run.task);
  const std::vector<MotifTruth> motifs = SimulateReliefDataset(
      {.reliefs = request.reliefs, .wear = options.wear, .seed = options.seed}, write, run.task);
  if (const int status = RunSteps(PlanSteps(folder, truths.front(), motifs), run.task); status != 0)
    return status;
  PrintGroundTruth(folder / "pictures", truths, motifs);
  const std::string archive = folder / "archive";
  int status = 0;
  if (request.serve || options.undrawn_sherds > 0)
    status = RunSteps({{"-C", archive, "reindex"}}, run.task);
  if (status == 0 && options.undrawn_sherds > 0)
    status = RebuildUndrawn(folder, truths.back(), run.task);
  if (status != 0 || !request.serve) return status;
  return RunSteps({{"-C", archive, "serve", "--port", "0"}}, run.task);
}

}  // namespace

void DeclareDemo(Command program) {
  Command command =
      program.AddCommand("demo", "Simulate a collection in DIR, add it and search it");
  auto& request = command.Make<DemoRequest>();
  command.Operand("[DIR]", request.folder);
  const auto add_count = [&](const std::string& name, int& count, int min, int max) {
    command.Value(name, count, fmt::format("How many, up to {}", max))
        .ShowDefault()
        .Range(min, max);
  };
  add_count("--designs", request.simulation.designs, 1, 10'000);
  add_count("--sherds", request.simulation.sherds, 1, 100'000);
  add_count("--reliefs", request.reliefs, 0, 1000);
  add_count("--undrawn-sherds", request.simulation.undrawn_sherds, 0, 200);
  command.Flag("--serve", request.serve, "End by serving the workbench, on a free port");
  command.OnFlag("--exit", [&] { request.serve = false; }, "Exit instead, even with --serve");
  command.Value("--seed", request.simulation.seed, "Of what is simulated").ShowDefault();
  command.Number("--wear", request.simulation.wear, 0, 1,
                 fmt::format("From 0 to 1 (default: {})", request.simulation.wear));
  command.OnRun([&](const Invocation& run) { return RunDemo(request, run); });
}

}  // namespace ostraca

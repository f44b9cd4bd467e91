// `evaluate`, `train` and `weights`.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/files.h"
#include "base/installation.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"
#include "cli/user_files.h"
#include "service/evaluate.h"
#include "service/reindex.h"
#include "service/weights.h"

namespace ostraca {
namespace {

constexpr const char* kMasksHelp =
    "PNG masks of stored sherds, white on the ridges, named by their ids";

void Print(const EvaluateResult& result, Style style) {
  PrintErrors(result.failed);
  Table table{{"figure", "value"}};
  const auto add = [&](const std::string& name, const Json& value) {
    table.rows.push_back({{name}, ToCell(value, 3)});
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

void DeclareEvaluate(Command command) {
  auto& labels = command.Make<OptionalPath>();
  auto& masks = command.Make<OptionalPath>();
  command.Path("--labels", "FILE", labels, "A CSV table with the columns `id` and `design`");
  command.Path("--masks", "DIR", masks, kMasksHelp);
  const OptionalPath& out = AddOutOption(command, "Write the plot of the match curve here");
  command.OnRun([&](const Invocation& run) {
    if (!labels && !masks) Fail(ErrorKind::kUsage, "give --labels, --masks or both");
    EvaluateRequest request{.pictures = out.has_value()};
    if (labels) request.labels = ReadSmallFile(*labels);
    if (masks) request.masks = ReadMaskFolder(*masks);
    EvaluateResult result = run.Connect().Call(kEvaluate, request);
    SavePictures(result.pictures, out);
    Print(result, run.style);
    return result.failed.empty() ? 0 : 1;
  });
}

void DeclareTrain(Command command, Trainer train) {
  auto& request = command.Make<TrainRequest>();
  command.Path("--out", "FILE", request.out, "The weights file to write").Required();
  command.Path("--masks", "DIR", request.masks, fmt::format("Fine-tune on {}", kMasksHelp));
  command.Path("--from", "FILE", request.from,
               "Start from these weights (default: the archive's with --masks, else none)");
  command.Value("--steps", request.steps, "Default: the shipped recipe's, or fewer to fine-tune")
      .Range(1, 10'000'000);
  command.Value("--seed", request.seed, "Of what is simulated").ShowDefault();
  command.OnRun([&request, train](const Invocation& run) { return train(request, run); });
}

void Print(const WeightsResult& result, Style style) {
  WriteRows(result, Json::array({result}), {{"/id"}, {"/shipped"}, {"/stale"}, {"/note"}}, style);
  if (result.stale > 0)
    PrintError(fmt::format(
        "{} sherds still have features from other weights; run `ostraca reindex`", result.stale));
}

void DeclareWeights(Command command) {
  auto& request = command.Make<WeightsRequest>();
  auto& file = command.Make<OptionalPath>();
  command.Operand("[FILE]", file);
  command.Flag("--shipped", request.shipped, "Go back to those that came with the program");
  command.OnRun([&](const Invocation& run) {
    if (file && request.shipped) Fail(ErrorKind::kUsage, "give a file or --shipped, not both");
    if (file) request.file = ReadSmallFile(*file);
    Client client = run.Connect();
    std::vector<Failure> failed;
    if (file || request.shipped) {
      client.Call(kSetWeights, request);
      failed = client.Call(kRenew).failed;
    }
    PrintErrors(failed);
    Print(client.Call(kWeights), run.style);
    return failed.empty() ? 0 : 1;
  });
}

}  // namespace

int ExecTrainer(const TrainRequest& /*request*/, const Invocation& run) {
  std::vector<std::string> words = run.words;
  words.insert(words.begin(), TrainerProgram());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execv(pointers[0], pointers.data());
  FailOnFile("start", words[0]);
}

void DeclareLearningCommands(Command program, Trainer train) {
  DeclareEvaluate(
      program.AddCommand("evaluate", "Measure searches and curves against your own answers"));
  DeclareTrain(
      program.AddCommand("train", "Train the networks that find curves; run it again to resume"),
      train);
  DeclareWeights(
      program.AddCommand("weights", "Show the archive's weights, or give it those in FILE"));
}

}  // namespace ostraca

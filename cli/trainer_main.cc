// ostraca-trainer: `ostraca train` hands its command line on to this program, which has LibTorch.

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <span>

#include "base/files.h"
#include "base/parallel.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"
#include "cli/user_files.h"
#include "service/evaluate.h"
#include "service/weights.h"
#include "training/training.h"

namespace ostraca {
namespace {

// The recipe of the shipped weights, and a few minutes of fine-tuning.
constexpr int kStepsFromScratch = 20'000;
constexpr int kStepsToFineTune = 500;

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
  WriteRows(json, Json::array({json}),
            {{"/weights"}, {"/first_loss", 3}, {"/last_loss", 3}, {"/note"}}, style);
  PrintNote(fmt::format("To use them: `ostraca weights {}`.", file), style);
}

void LoadLabelledScans(const std::filesystem::path& masks, const Invocation& run,
                       TrainingOptions& options) {
  const Context context(run.RequireArchive(), Archive::Access::kRead, run.task);
  std::vector<Failure> failed;
  for (const MaskedSherd& sherd : ReadMasks(context, ReadMaskFolder(masks), failed))
    options.user_examples.push_back(MakeExample(sherd.segmentation.height_map, sherd.truth));
  PrintErrors(failed);
  if (!failed.empty())
    Fail(ErrorKind::kBadInput, "nothing was trained; correct those masks or take them out");
  if (!options.start) options.start = CurrentWeights(context);
}

int RunTrain(const TrainRequest& request, const Invocation& run) {
  const std::filesystem::path out = request.out.value();
  if (std::filesystem::exists(out))
    Fail(ErrorKind::kConflict, "{} exists; name another file", out.string());
  TrainingOptions options{.seed = request.seed, .checkpoint = out.string() + ".checkpoint"};
  if (request.from) options.start = DecodeWeights(*request.from, ReadFile(*request.from));
  if (request.masks) LoadLabelledScans(*request.masks, run, options);
  options.steps = request.steps.value_or(options.start ? kStepsToFineTune : kStepsFromScratch);
  std::vector<double> losses;
  options.on_step = [&](int /*step*/, double loss) { losses.push_back(loss); };
  // Fails now if the output cannot be written, rather than after training.
  WriteFile(out.string() + ".part", {});
  std::filesystem::remove(out.string() + ".part");

  const Bytes file = EncodeWeights(Train(options, run.task));
  WriteFileDurably(out, file, out.string() + ".part", Permissions::kByUmask);
  std::filesystem::remove(options.checkpoint);
  PrintTrained(out, DecodeWeights(out, file).note, losses, run.style);
  return 0;
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  ostraca::KeepLibrariesSerial();
  ostraca::CatchInterrupts();
  const std::span words(argv, static_cast<std::size_t>(argc));
  return ostraca::Run({words.begin() + 1, words.end()}, ostraca::RunTrain);
}

// ostraca-trainer: `ostraca train` hands its command line on to this program, which has LibTorch.

#include <filesystem>
#include <span>

#include "base/files.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/user_files.h"
#include "service/service.h"
#include "training/training.h"

namespace ostraca {
namespace {

// The recipe of the shipped weights, and a few minutes of fine-tuning.
constexpr int kStepsFromScratch = 9000;
constexpr int kStepsToFineTune = 500;

void TakeOwnExamples(const Arguments& arguments, const TaskContext& job, TrainingOptions& options) {
  const Service service(ArchiveOf(arguments), Archive::Access::kRead, job);
  std::vector<Failure> failed;
  for (const MaskedSherd& sherd :
       service.ReadMasks(ReadMaskFolder(arguments.masks.value()), failed)) {
    options.own.push_back(ExampleOf(sherd.tracing.relief, sherd.truth));
  }
  PrintErrors(failed);
  if (!failed.empty())
    Fail(ErrorKind::kBadInput, "nothing was trained; correct those masks or take them out");
  if (!options.start) options.start = service.CurrentWeights();
}

int RunTrain(const Arguments& arguments) {
  const TaskContext job = TerminalContext(arguments.threads);
  const std::filesystem::path out = arguments.out.value();
  if (std::filesystem::exists(out))
    Fail(ErrorKind::kConflict, "{} exists; name another file", out.string());
  TrainingOptions options{.seed = arguments.simulation.seed,
                          .checkpoint = out.string() + ".checkpoint"};
  if (arguments.from) options.start = DecodeWeights(*arguments.from, ReadFile(*arguments.from));
  if (arguments.masks) TakeOwnExamples(arguments, job, options);
  options.steps = arguments.steps.value_or(options.start ? kStepsToFineTune : kStepsFromScratch);
  std::vector<double> losses;
  options.on_step = [&](int /*step*/, double loss) { losses.push_back(loss); };
  // A place that cannot be written to is better found now than in an hour.
  WriteFile(out.string() + ".part", {});
  std::filesystem::remove(out.string() + ".part");

  const Bytes file = EncodeWeights(Train(options, job));
  WriteFileDurably(out, file, out.string() + ".part", Permissions::kByUmask);
  std::filesystem::remove(options.checkpoint);
  PrintTrained(out, DecodeWeights(out, file).note, losses, arguments.style);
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

// train-matching NETWORK FOLDER: the recipe of features/learned/NETWORK.weights, which it writes to
// FOLDER. The data and checkpoints are kept there too, so the same command resumes a stopped run.

#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <thread>
#include <utility>

#include "base/binary.h"
#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"
#include "training/matching.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

void Save(const fs::path& file, const auto& value) {
  WriteFileDurably(file, AsBytes(ToBinary(value)), file.string() + ".part", Permissions::kByUmask);
}

auto LoadOrMake(const fs::path& file, const auto& make) {
  if (fs::exists(file)) return FromBinary<decltype(make())>(std::string(AsText(ReadFile(file))));
  auto value = make();
  Save(file, value);
  return value;
}

Layers Train(const std::string& network, const fs::path& folder) {
  const TaskContext all{static_cast<int>(std::thread::hardware_concurrency())};
  const auto options = [&](int steps) -> MatchingTrainingOptions {
    return {steps, folder / (network + ".checkpoint"), [sum = 0.0](int step, double loss) mutable {
              sum += loss;
              if ((step + 1) % 1000 == 0)
                fmt::print(stderr, "step {}: loss {:.3f}\n", step + 1,
                           std::exchange(sum, 0) / 1000);
            }};
  };
  const auto corpus = [&] {
    return LoadOrMake(folder / "corpus", [&] { return SimulateCorpus(600, all); });
  };
  if (network == "finish") return TrainFinishClassifier(16'000, options(6000), {});
  if (network == "descriptor") return TrainDescriptor(corpus(), options(9000), {});
  if (network == "subject") return TrainSubjectNetwork(24'000, options(4000), all);
  if (network == "patch")
    return TrainPatchNetwork(LoadLayers("subject.weights"), 8000, options(5000), all);
  if (network != "pair")
    Fail(ErrorKind::kUsage, "the networks are finish, descriptor, pair, subject and patch");
  return TrainPairNetwork(LoadOrMake(folder / "pairs", [&] { return MinePairs(corpus(), all); }),
                          options(24'000), {});
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  try {
    if (argc != 3) Fail(ErrorKind::kUsage, "usage: train-matching NETWORK FOLDER");
    KeepLibrariesSerial();
    const std::span words(argv, 3);
    const fs::path folder = words[2];
    fs::create_directories(folder);
    Save(folder / (std::string(words[1]) + ".weights"), Train(words[1], folder));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}

// `extract`, which needs no archive.

#include <fmt/format.h>

#include "base/installation.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"
#include "cli/user_files.h"
#include "indexer/shard.h"
#include "service/validation.h"

namespace ostraca {
namespace {

struct ExtractOptions {
  std::vector<std::string> paths;
  std::string shard = "0/1";
  OptionalPath out;
  OptionalPath weights;
  // Taken so that one list of options serves both commands. Only the settings affect features.
  std::string prefix;
  IngestOptions ingest;
};

int RunExtract(const ExtractOptions& options, const Invocation& run) {
  Validate(options.ingest.settings);
  const Shard shard = Shard::Parse(options.shard);
  const ShardResult result = ExtractToPack(
      SelectShard(Walk({options.paths.begin(), options.paths.end()}, ""), shard),
      options.ingest.settings, ReadSmallFile(options.weights.value_or(DataFile(kShippedWeights))),
      options.out.value() / shard.PackName(), run.task);
  for (const auto& [path, message] : result.failed)
    PrintError(fmt::format("{}: {}", path, message));
  WriteMember(
      result, "pack",
      fmt::format("The pack is {}. Files: {} extracted, {} unchanged, {} skipped, {} failed",
                  result.pack, result.extracted, result.unchanged, result.skipped,
                  result.failed.size()),
      run.style);
  return result.failed.empty() ? 0 : 1;
}

}  // namespace

void DeclareExtract(Command command) {
  auto& options = command.Make<ExtractOptions>();
  command.Operand("PATH...", options.paths);
  command.Value("--shard", options.shard, "Which of N shares of the files, from 0 (default: all)")
      .TypeName("I/N");
  command.Path("--out", "DIR", options.out, "Write its pack here, for `add --extracted`")
      .Required();
  command.Path("--weights", "FILE", options.weights,
               "Those of the archive, if it has been given its own");
  AddIngestOptions(command, options.prefix, options.ingest);
  command.OnRun([&](const Invocation& run) { return RunExtract(options, run); });
}

}  // namespace ostraca

#pragma once

// Each file in this folder has a group of commands: their options, requests and output.

#include "cli/command_line.h"
#include "indexer/ingest.h"
#include "service/objects.h"

namespace ostraca {

using OptionalPath = std::optional<std::filesystem::path>;

struct TrainRequest {
  OptionalPath out;  // Required.
  OptionalPath masks;
  OptionalPath from;
  std::optional<int> steps;
  std::uint64_t seed = 1;
};

// Only ostraca-trainer links LibTorch, so by default `train` executes that with the same words.
using Trainer = int (*)(const TrainRequest&, const Invocation&);
[[noreturn]] int ExecTrainer(const TrainRequest& request, const Invocation& run);

// Runs a command line, given without the program's name, and returns the exit status.
int Run(const std::vector<std::string>& words, Trainer train = ExecTrainer);

void DeclareAllCommands(Command program, Trainer train = ExecTrainer);
void DeclareObjectCommands(Command program);
void DeclareAdd(Command command, Collection collection);
void DeclareExtract(Command command);
void DeclareReindex(Command program);
void DeclareSearchCommands(Command program);
void DeclareCompare(Command command);
void DeclareGroupCommands(Command program);
void DeclareDistributionCommands(Command program);
void DeclareBagCommands(Command program);
void DeclareDemo(Command program);
void DeclareCatalogCommands(Command program);
void DeclareCurationCommands(Command program);
void DeclareAdminCommands(Command program);
void DeclareLearningCommands(Command program, Trainer train);

// The options that several commands have.
enum class InputFiles { kScans, kDrawings, kBoth };
void AddScanOptions(Command command, ScanOptions& settings, InputFiles files);
void AddIngestOptions(Command command, std::string& prefix, IngestOptions& options);
void AddWhereOption(Command command, std::vector<std::string>& where);
void AddByOption(Command command, std::string& by);
void DefaultToUserName(std::string& by);
// Returns the variable of --vertices, for ReadVertices.
const OptionalPath& AddRegionOptions(Command command, std::vector<FilePoint>& at, double& radius);
// Returns the variable of --out, for SavePictures.
const OptionalPath& AddOutOption(Command command, const std::string& help);
void AddPolygonOption(Command command, const std::string& name,
                      std::vector<std::vector<double>>& corners, const std::string& help);

// With the columns that the archive's settings file opens or withholds.
[[nodiscard]] Client ConnectWithColumnPolicy(const Invocation& run);

// The output that several commands share. This writes `result`, with a row for each summary.
void WriteSummaries(Json result, const std::vector<Summary>& summaries, Style style);

// These go to standard error. Only the first kMaxShown failures are listed.
void PrintWarnings(const std::vector<Summary>& summaries);
void PrintErrors(const std::vector<Failure>& failures);

}  // namespace ostraca

// `add` and `design add`.

#include "service/add.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"
#include "features/versions.h"
#include "indexer/walk.h"
#include "indexer/whole_file.h"
#include "service/holds.h"
#include "service/weights.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Load = std::function<Incoming(std::size_t)>;
using Report = std::function<void(const AddedFile&)>;

std::string Describe(const Summary& object) {
  std::string text(object.is_rubbing ? "sherd, from a rubbing" : NameOf(object.kind));
  if (object.extent)
    text += fmt::format(", {:.0f} x {:.0f} mm", object.extent->width_mm, object.extent->height_mm);
  if (object.kind != Kind::kDesign && !object.is_rubbing) {
    if (object.polarity == Polarity::kDark) text += ", darker is higher";
  } else if (object.polarity) {
    text += fmt::format(", {} is raised, {:.3g} mm a pixel{}", NameOf(*object.polarity),
                        object.mm_per_px.value_or(0),
                        object.scale_basis == ScaleSource::kFromFile ? " by its DPI" : "");
  }
  return text;
}

// Each file is reported as soon as it is done.
void PrintAdded(const AddedFile& file, bool dry_run, Style style) {
  const bool is_new = IsNew(file.outcome);
  if (file.outcome == Outcome::kFailed || file.outcome == Outcome::kHeld)
    PrintError(file.path + ": " + file.message);
  if (style == Style::kTable) {
    for (const Summary& object : file.objects) {
      PrintLine(fmt::format("{}{:<9}  {}  ({})", dry_run && is_new ? "would be " : "",
                            NameOf(file.outcome), object.id,
                            file.outcome == Outcome::kDuplicate ? "the same bytes as " + file.path
                                                                : Describe(object)));
    }
    if (is_new && !dry_run && file.objects.size() > 1 && file.objects[0].kind != Kind::kDesign) {
      PrintLine(fmt::format("           a tray: `ostraca show {} --out DIR` draws which is which",
                            file.objects[0].id));
    }
  }
  if (is_new) PrintWarnings(file.objects);
}

void PrintAddResult(const AddResult& result, Style style) {
  const Json json = result;
  std::vector<std::string> counts;
  for (const char* name : EnumNames(Outcome())) {
    if (json[name] > 0) counts.push_back(fmt::format("{} {}", json[name].dump(), name));
  }
  if (style == Style::kTable) {
    PrintLine(fmt::format("Files: {}{}{}", fmt::join(counts, ", "), counts.empty() ? "none" : "",
                          result.dry_run ? " (a dry run: nothing was stored)" : ""));
    if (result.skipped > 0)
      PrintLine("Skipped files are no scans or drawings; --csv says why of each.");
    return;
  }
  Table table{{"path", "outcome", "id", "message"}};
  for (const AddedFile& file : result.files) {
    for (const Summary& object : file.objects.empty() ? std::vector<Summary>(1) : file.objects) {
      table.rows.push_back(
          {{file.path}, {std::string(NameOf(file.outcome))}, {object.id}, {file.message}});
    }
  }

  Write(json, table, style);
}

// Sends the files in order, in batches that are large enough to keep the daemon's workers busy.
void AddThroughDaemon(Client& client, const std::vector<std::string>& paths, const Load& load,
                      const IngestOptions& options, const Report& report, const TaskContext& task) {
  constexpr std::size_t kBatchBytes = std::size_t{64} << 20U;
  const auto max_files = 4 * static_cast<std::size_t>(task.threads);
  for (std::size_t first = 0; first < paths.size();) {
    task.Report("adding", first, paths.size());
    task.ThrowIfCancelled();
    AddRequest request{.options = options};
    std::vector<std::optional<Error>> refusals;
    for (std::size_t bytes = 0; first + refusals.size() < paths.size() &&
                                request.files.size() < max_files && bytes < kBatchBytes;) {
      try {
        const Incoming& incoming = request.files.emplace_back(load(first + refusals.size()));
        const SourceFile& file = incoming.file;
        if (incoming.packed) bytes += incoming.packed->features.size();
        bytes += file.bytes.size();
        for (const NamedBytes& sidecar : file.companions) bytes += sidecar.bytes.size();
        refusals.emplace_back();
      } catch (const Error& error) {
        task.ThrowIfCancelled();
        refusals.emplace_back(error);
      }
    }
    const AddResult result = client.Call(kAdd, request);
    for (auto sent = result.files.begin(); const std::optional<Error>& refusal : refusals) {
      AddedFile file = !refusal
                           ? *sent++
                           : AddedFile{.outcome = OutcomeOf(*refusal), .message = refusal->what()};
      if (refusal) file.notice = SplitRemedy(file.message);
      file.path = paths[first++];
      report(file);
    }
  }
}

// Files named like an id on hold go first, so that their hashes are known before any renamed copy
// of them is read.
void MoveHeldToFront(Client& client, std::vector<FoundFile>& found) {
  const HoldsResult result = client.Call(kHolds);
  std::set<std::string> held;
  for (const Hold& hold : result.holds)
    held.insert(CaseFold(fs::path(hold.id).filename().string()));
  std::ranges::stable_partition(found, [&](const FoundFile& file) {
    return held.contains(CaseFold(file.path.stem().string()));
  });
}

void MarkMissingSources(Client& client, Collection collection, const fs::path& folder) {
  if (std::error_code unreadable; !fs::is_directory(folder, unreadable)) return;
  const MissingRequest request{.collection = collection,
                               .folder = (fs::absolute(folder) / "").lexically_normal()};
  std::vector<std::string> lines = client.Call(kMarkMissing, request).ids;
  for (std::string& line : lines)
    line += ": its source file is gone; the archive keeps its own copy";
  PrintErrorLines(lines);
}

// Gives files their features from a folder of packs, and tells the user of those that it cannot.
class Unpacker {
 public:
  Unpacker(const fs::path& folder, const std::string& weights_id, std::size_t files)
      : packs_(PackReader::OfFolder(folder, FormatFeatureVersion(Kind::kSherd, weights_id),
                                    [](const std::string& problem) {
                                      PrintError(problem + "; its files are extracted here");
                                    })),
        is_packed_(files) {}

  // Safe to call from several threads.
  void Attach(std::size_t index, Incoming& incoming, const IngestOptions& options) {
    ExtractRequest request = MakeExtractRequest(std::move(incoming.file), options);
    incoming.packed = packs_.Find(PackKey(Original::Of(request.file), request.settings));
    incoming.file = std::move(request.file);
    is_packed_[index] = incoming.packed ? 1 : 0;
  }

  void PrintShortfall(const AddResult& result) const {
    std::size_t unpacked = 0;
    for (std::size_t i = 0; i < result.files.size(); ++i)
      unpacked += IsNew(result.files[i].outcome) && is_packed_[i] == 0 ? 1 : 0;
    if (unpacked == 0) return;
    PrintError(
        fmt::format("{} of {} files were in no pack. A pack serves only the same bytes, under the "
                    "same file name and options",
                    unpacked, result.added + result.replaced));
  }

 private:
  PackReader packs_;
  std::vector<char> is_packed_;  // By file. Not of bool, whose elements share words.
};

int RunAdd(const std::vector<std::string>& names, const std::string& prefix,
           const OptionalPath& extracted, const IngestOptions& options, const Invocation& run) {
  const fs::path root = run.RequireArchive();
  const TaskContext& task = run.task;
  // The daemon's progress in adding covers one batch only, so it is not shown.
  const auto show_progress = [&](auto stage, auto done, auto total) {
    if (stage != "adding") task.Report(stage, done, total);
  };
  Client client(root, {task.threads, show_progress, task.is_cancelled});
  std::optional<Context> reader;
  if (options.dry_run) reader.emplace(root, Archive::Access::kRead, task);
  const Context* const host = reader ? &*reader : client.Open(Archive::Access::kWrite);
  std::vector<FoundFile> found = Walk({names.begin(), names.end()}, prefix);
  MoveHeldToFront(client, found);
  std::optional<Unpacker> unpacker;
  if (extracted) unpacker.emplace(*extracted, client.Call(kWeights).id, found.size());
  std::vector<std::string> paths(found.size());
  std::ranges::transform(found, paths.begin(), &FoundFile::path);
  const auto load = [&](std::size_t index) {
    const FoundFile& file = found[index];
    if (file.refusal) throw Error(*file.refusal);
    SourceFile source = ReadWholeFile(file.path, options.collection, task, options.settings);
    ReadAppearance(file.path, file.root, source, task);
    Incoming incoming{file.id, fs::absolute(file.path).lexically_normal(), std::move(source)};
    if (unpacker) unpacker->Attach(index, incoming, options);
    return incoming;
  };
  AddResult result{options.dry_run};
  const auto report = [&](AddedFile file) {
    if ((file.outcome == Outcome::kNotAScan || file.outcome == Outcome::kHeld) &&
        found[result.files.size()].is_named)
      file.outcome = Outcome::kFailed;
    PrintAdded(file, options.dry_run, run.style);
    result.Append(std::move(file));
  };
  try {
    if (host == nullptr) {
      AddThroughDaemon(client, paths, load, options, report, task);
    } else {
      Context context = host->For({}, task, Archive::Access::kWrite);
      AddBatch(context, paths, load, options, report);
    }
  } catch (const Error& error) {
    Fail(error.kind(),
         "{}, after {} of {} files; those stay as reported, and the same command carries on",
         error.what(), result.files.size(), found.size());
  }
  if (!options.dry_run) {
    for (const std::string& name : names) MarkMissingSources(client, options.collection, name);
  }
  if (unpacker) unpacker->PrintShortfall(result);
  PrintAddResult(result, run.style);
  return result.failed > 0 ? 1 : 0;
}

}  // namespace

void AddIngestOptions(Command command, std::string& prefix, IngestOptions& options) {
  AddScanOptions(
      command, options.settings,
      options.collection == Collection::kDesigns ? InputFiles::kDrawings : InputFiles::kScans);
  command.Value("--prefix", prefix, "Goes before each id");
  command.Flag("--replace", options.replace, "Store a new version where an id is taken");
  command.Flag("--not-held", options.not_held,
               "These are other objects than those on hold that they are named like");
}

void DeclareAdd(Command command, Collection collection) {
  auto& paths = command.Make<std::vector<std::string>>();
  auto& prefix = command.Make<std::string>();
  auto& extracted = command.Make<OptionalPath>();
  auto& options = command.Make(IngestOptions{.collection = collection});
  command.Operand("PATH...", paths);
  AddIngestOptions(command, prefix, options);
  command.Flag("--dry-run", options.dry_run, "Read and report, but store nothing");
  if (collection == Collection::kObjects)
    command.Path("--extracted", "DIR", extracted,
                 "Take features from the packs that `extract` wrote here");
  command.OnRun(
      [&](const Invocation& run) { return RunAdd(paths, prefix, extracted, options, run); });
}

}  // namespace ostraca

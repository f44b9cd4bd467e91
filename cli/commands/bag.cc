// The commands `export` and `import`.

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/progress.h"
#include "service/bag/export.h"
#include "service/bag/import.h"
#include "service/columns.h"

namespace ostraca {
namespace {

// The bag is written by this process, so that a daemon never touches a path that a caller chose.
ExportResult Export(const ExportRequest& request, const std::filesystem::path& folder,
                    const Invocation& run) {
  const std::filesystem::path root = run.RequireArchive();
  ServiceOptions options;
  for (const ShownColumn& column : ConnectWithColumnPolicy(run).Call(kColumns).columns)
    (column.open ? options.columns.open : options.columns.withheld).push_back(column.name);
  const Context context(root, Archive::Access::kRead, run.task, options);
  const PlannedBag bag = PlanBag(context, request);
  WriteBagFolder(bag.entries, folder, run.task, [&] {
    if (Archive(root, Archive::Access::kReadRecords).VisibilityEpoch() !=
        context.archive().VisibilityEpoch())
      Fail(ErrorKind::kConflict,
           "something was held, removed or withheld meanwhile, so no bag was made; export again");
  });
  return bag.result;
}

void DeclareExport(Command command) {
  auto& request = command.Make<ExportRequest>();
  auto& folder = command.Make<std::string>();
  command.Operand("DIR", folder);
  AddWhereOption(command, request.where);
  command.Flag("--with-withheld", request.with_withheld,
               "Include the withheld columns, and the notes of decisions");
  command.Flag("--with-locations", request.with_locations,
               "Include map positions: coordinates, and files that may hold some");
  command.OnRun([&](const Invocation& run) {
    const ExportResult result = Export(request, folder, run);
    PrintErrors(result.left_out);
    PrintErrorLines(result.warnings);
    if (run.style != Style::kTable)
      return WriteRows(result, Json::array({result}),
                       {{"/objects"}, {"/designs"}, {"/decisions"}, {"/regions"}, {"/bytes"}},
                       run.style);
    PrintLine(fmt::format(
        "Wrote {}: {} objects, {} designs, {} decisions and {} regions, in {:.1f} MiB.{}", folder,
        result.objects, result.designs, result.decisions, result.regions,
        static_cast<double>(result.bytes) / (1U << 20U),
        result.left_out.empty() ? ""
                                : fmt::format(" Originals left out: {}.", result.left_out.size())));
  });
}

int Print(const MergeResult& result, Style style) {
  std::vector<Failure> problems;
  for (const MergedObject& it : result.objects) {
    if (!it.message.empty()) problems.push_back({it.id, it.message});
    if (it.outcome == Outcome::kDuplicate)
      PrintNote(fmt::format("{} is {} here", it.id, it.stored_as), style);
  }
  PrintErrors(problems);
  PrintErrorLines(result.warnings);
  if (style != Style::kTable)
    WriteRows(result, result.objects, {{"/id"}, {"/outcome"}, {"/stored_as"}, {"/message"}}, style);
  PrintNote(fmt::format("Objects and designs: {} {}, {} known, {} not stored.", result.added,
                        result.dry_run ? "would be added" : "added", result.known, problems.size()),
            style);
  PrintNote(
      result.dry_run
          ? "A dry run: nothing was stored."
          : fmt::format(
                "New: {} decisions, {} regions, {} rows of the catalogue, {} reconstructions.",
                result.decisions, result.regions, result.catalog_rows, result.reconstructions),
      style);
  return std::ranges::count(result.objects, Outcome::kFailed, &MergedObject::outcome) > 0 ? 1 : 0;
}

void DeclareImport(Command command) {
  auto& options = command.Make<MergeOptions>();
  auto& path = command.Make<std::string>();
  command.Operand("DIR", path);
  command.Value("--prefix", options.prefix, "Goes before the id of each new object and region");
  command.Flag("--not-held", options.not_held,
               "These are other objects than those on hold that they are named like");
  command.Flag("--dry-run", options.dry_run,
               "Validate it and say which objects are new, but store nothing");
  command.OnRun([&](const Invocation& run) {
    Client client = ConnectWithColumnPolicy(run);
    const MergeSteps steps{[&](const MergeRequest& it) { return client.Call(kPlanMerge, it); },
                           [&](const ForeignScans& it) { return client.Call(kMergeScans, it); },
                           [&](const MergeRequest& it) { return client.Call(kMergeCuration, it); }};
    return Print(
        ImportBag(path, [&] { return OpenContainer(path); }, options, steps, run.task), run.style);
  });
}

}  // namespace

void DeclareBagCommands(Command program) {
  DeclareExport(program.AddCommand(
      "export", "Write the archive as a BagIt bag, for a repository or a partner"));
  DeclareImport(program.AddCommand(
      "import", "Merge such a bag, as a folder or a ZIP file, into the archive"));
}

}  // namespace ostraca

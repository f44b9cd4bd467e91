// The commands that make an archive, and list, show, correct and remove what is in it.

#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/user_files.h"
#include "service/edit.h"

namespace ostraca {
namespace {

void DeclareInit(Command command) {
  auto& archive = command.Make<std::string>();
  command.Operand("DIR", archive);
  command.OnRun([&](const Invocation& run) {
    ArchiveFolder::Create(archive);
    const std::string line =
        fmt::format("Made an empty archive in {}. Name it with -C or OSTRACA_ARCHIVE.", archive);
    WriteMember({{"archive", archive}}, "archive", line, run.style);
  });
}

void DeclareList(Command command, std::optional<Collection> collection) {
  auto& request = command.Make(ListRequest{.collection = collection});
  AddWhereOption(command, request.where);
  command.OnRun([&](const Invocation& run) {
    const ListResult result = run.Connect().Call(kList, request);
    std::vector<Summary> all = result.objects;
    all.insert(all.end(), result.designs.begin(), result.designs.end());
    WriteSummaries(result, all, run.style);
    if (all.empty())
      PrintNote("Nothing to list. `ostraca add` and `ostraca design add` take files in.",
                run.style);
  });
}

void DeclareShow(Command command) {
  auto& request = command.Make<ShowRequest>();
  command.Operand("ID", request.name);
  const OptionalPath& out = AddOutOption(command, "Write its pictures here");
  command.Flag("--analysis", request.analysis, "Also draw its salient points and segments")
      .Needs("--out");
  command.OnRun([&](const Invocation& run) {
    request.pictures = out.has_value();
    ShowResult result = run.Connect().Call(kShow, request);
    SavePictures(result.pictures, out);
    Json json = result;
    json.erase("summary");
    Write(json, MakeFieldTable(json), run.style);
  });
}

void Print(const ChangeResult& result, Style style) {
  PrintWarnings(result.objects);
  WriteSummaries(result, result.objects, style);
}

void DeclareSet(Command command) {
  auto& request = command.Make<SetRequest>();
  command.Operand("ID", request.name);
  AddScanOptions(command, request.changes, InputFiles::kBoth);
  command.Flag("--flip", request.flip, "Use its other side, or invert a picture")
      .Excludes("--face");
  command.Flag("--keep-side", request.keep_side, "Confirm the side that is in use")
      .Excludes("--flip");
  AddPolygonOption(command, "--outline", request.outline,
                   "The sherd's outline on its tray, in the file's own coordinates");
  command.CallOnRun(kSet, request, Print);
}

void DeclareRename(Command command) {
  auto& request = command.Make<RenameRequest>();
  command.Operand("ID", request.name);
  command.Operand("NEW_ID", request.new_id);
  command.CallOnRun(kRename, request, Print);
}

void DeclareRemove(Command command) {
  auto& request = command.Make<RemoveRequest>();
  command.Operand("ID...", request.names);
  command.OnRun([&](const Invocation& run) {
    const RemoveResult result = run.Connect().Call(kRemove, request);
    Table table{{"what", "name"}};
    for (const std::string& id : result.removed) table.rows.push_back({{"removed"}, {id}});
    for (const StoredFile& file : result.deleted_originals)
      table.rows.push_back({{"deleted the original, which nothing else needs"}, {file.name}});
    for (const StoredFile& file : result.kept_originals)
      table.rows.push_back({{"kept the original, which others need"}, {file.name}});
    Write(result, table, run.style);
    PrintNote(result.note, run.style);
  });
}

}  // namespace

void DeclareObjectCommands(Command program) {
  DeclareInit(program.AddCommand("init", "Make an empty archive"));
  DeclareAdd(program.AddCommand("add", "Add scans: files, or folders with all below them"),
             Collection::kObjects);
  DeclareExtract(program.AddCommand(
      "extract", "Do the slow part of `add` for a share of the files, on any machine"));
  Command design = program.AddGroup("design", "Add or list design drawings");
  DeclareAdd(design.AddCommand("add", "Add drawings: files, or folders with all below them"),
             Collection::kDesigns);
  DeclareList(design.AddCommand("list", "List the designs"), Collection::kDesigns);
  DeclareList(program.AddCommand("list", "List the objects and designs"), std::nullopt);
  DeclareShow(program.AddCommand("show", "Describe an object or design"));
  DeclareSet(program.AddCommand("set", "Correct how a file was understood"));
  DeclareRename(program.AddCommand("rename", "Change an id"));
  DeclareRemove(
      program.AddCommand("remove", "Purge objects or designs, with their originals and all else"));
}

}  // namespace ostraca

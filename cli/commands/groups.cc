// The commands for undrawn designs: `groups` and `reconstruct`.

#include "service/groups.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands/commands.h"
#include "cli/commands/picture_options.h"
#include "cli/progress.h"
#include "service/reconstruct.h"

namespace ostraca {
namespace {

void DeclareGroups(Command command) {
  auto& request = command.Make<GroupsRequest>();
  command.Flag("--undrawn", request.undrawn, "Only the groups whose design nobody has drawn");
  command.OnRun([&](const Invocation& run) {
    const GroupsResult result = run.Connect().Call(kGroups, request);
    for (const std::string& warning : result.warnings) PrintError(warning);
    Json rows = Json::array();
    for (const auto& [id, design, sherds] : result.groups) {
      rows.push_back({{"id", id},
                      {"design", design.value_or("")},
                      {"count", sherds.size()},
                      {"sherds", fmt::format("{}", fmt::join(sherds, " "))}});
    }
    WriteRows(result, rows, {{"/id"}, {"/design"}, {"/count"}, {"/sherds"}}, run.style);
    if (result.total == 0) PrintNote("No groups.", run.style);
  });
}

void Print(const ReconstructResult& result, Style style) {
  Json rows = result.placed;
  for (const LeftOutSherd& sherd : result.left_out)
    rows.push_back({{"object", sherd.object}, {"left_out", sherd.reason}});
  WriteRows(result, rows,
            {{"/object"},
             {"/piece"},
             {"/pose/x_mm", 1},
             {"/pose/y_mm", 1},
             {"/pose/turn_deg", 0},
             {"/pose/scale", 2},
             {"/left_out"}},
            style);
  if (result.placed.empty()) PrintError("no two of these sherds overlap surely enough");
  for (const auto& [object, verdict] : result.candidates)
    PrintNote(fmt::format("Candidate: {} ({})", object, NameOf(verdict)), style);
  if (result.saved) PrintNote(fmt::format("Saved as design {}.", *result.saved), style);
}

void DeclareReconstruct(Command command) {
  auto& save = command.Make<SaveReconstructionRequest>();
  auto& name = command.Make<std::optional<std::string>>();
  ReconstructRequest& request = save.reconstruction;
  command.Operand("SHERD...", request.sherds);
  command.Value("--save", name, "Store it as a design with this id").TypeName("NAME");
  const PictureOptions& pictures = PictureOptions::Declare(
      command, "Write the drawing, its relief, its support and the sherds' outlines here");
  command.Flag("--candidates", request.candidates, "Also list other sherds that fit it");
  AddByOption(command, save.by);
  command.OnRun([&](const Invocation& run) {
    pictures.Ask(request);
    save.name = name.value_or("");
    DefaultToUserName(save.by);
    ReconstructResult result = name ? run.Connect().Call(kSaveReconstruction, save)
                                    : run.Connect().Call(kReconstruct, request);
    pictures.Save(result.pictures);
    Print(result, run.style);
    return result.placed.empty() ? 1 : 0;
  });
}

}  // namespace

void DeclareGroupCommands(Command program) {
  DeclareGroups(
      program.AddCommand("groups", "List the groups of sherds that share a design, drawn or not"));
  DeclareReconstruct(
      program.AddCommand("reconstruct", "Rebuild a design from sherds, or from group:ID"));
}

}  // namespace ostraca

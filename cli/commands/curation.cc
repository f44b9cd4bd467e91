// The commands for decisions, proposals, saved regions and holds.

#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/user_files.h"
#include "service/decisions.h"
#include "service/holds.h"
#include "service/proposals.h"
#include "service/regions.h"

namespace ostraca {
namespace {

void WriteDecisions(const Json& result, const std::vector<DecisionView>& decisions, Style style) {
  const std::vector<Column> columns{{"/number"},       {"/first"}, {"/second"}, {"/ruling"},
                                    {"/relation"},     {"/by"},    {"/at"},     {"/stands"},
                                    {"/needs_review"}, {"/note"}};
  WriteRows(result, decisions, columns, style);
}

void DeclareDecide(Command command, DecisionStatus ruling) {
  auto& request = command.Make(DecideRequest{.ruling = ruling});
  auto& mirrored = command.Make<bool>();
  command.Operand("FIRST", request.first);
  command.Operand("SECOND", request.second);
  AddByOption(command, request.by);
  command.Value("--note", request.note, "Why; it is kept with the decision");
  if (ruling != DecisionStatus::kWithdrawn) {
    command.Choice<Relation>("--relation", request.relation, "What is the same (default: design)");
    const auto take = [&](const std::string& text) {
      std::vector<double> pose =
          ParseNumbers("--pose", text, 3, 4, "give x_mm,y_mm,turn_deg and, if need be, scale");
      pose.resize(4, 1);
      request.pose = Placement{pose[0], pose[1], pose[2], pose[3]};
    };
    command.OnValue("--pose", "X,Y,TURN[,SCALE]", take, "As in a hit (default: the best fit)");
    command.Flag("--mirror", mirrored, "That pose is mirrored").Needs("--pose");
  }

  command.OnRun([&](const Invocation& run) {
    DefaultToUserName(request.by);
    if (request.pose) request.pose->mirrored = mirrored;
    const DecisionView decision = run.Connect().Call(kDecide, request);
    WriteDecisions(decision, {decision}, run.style);
  });
}

void DeclareDecisions(Command command) {
  auto& request = command.Make<DecisionsRequest>();
  command.Operand("[ID]", request.name);
  command.Flag("--standing", request.standing, "Only those that still hold");
  command.OnRun([&](const Invocation& run) {
    if (run.style == Style::kCsv)
      return EmitCsvFile(AsText(run.Connect().Call(kExportDecisions, request).bytes));
    const DecisionsResult result = run.Connect().Call(kDecisions, request);
    WriteDecisions(result, result.decisions, run.style);
    if (result.total == 0) PrintNote("No decisions.", run.style);
  });
}

void DeclareProposals(Command command) {
  auto& request = command.Make<ProposalsRequest>();
  command.Flag("--links", request.links, "List those between the sherds of undrawn groups instead");
  AddWhereOption(command, request.where);
  command.OnRun([&](const Invocation& run) {
    const ProposalsResult result = run.Connect().Call(kProposals, request);
    std::vector<Column> columns{
        {"/object"}, {request.links ? "/other" : "/design"}, {"/score", 2}, {"/verdict"}, {"/run"}};
    if (std::ranges::count(result.proposals, Relation::kMould, &Proposed::relation) > 0)
      columns.insert(columns.end(), {{"/other"}, {"/relation"}});
    WriteRows(result, result.proposals, columns, run.style);
    if (result.total == 0) PrintNote("No proposals await a decision.", run.style);
  });
}

void Print(const RegionsResult& result, Style style) {
  WriteRows(result, result.regions,
            {{"/name"}, {"/object"}, {"/by"}, {"/saved_at"}, {"/needs_review"}}, style);
  if (result.total == 0) PrintNote("No regions.", style);
}

void DeclareSaveRegion(Command command) {
  auto& request = command.Make<SaveRegionRequest>();
  command.Operand("NAME", request.name);
  command.Operand("OBJECT", request.object);
  const OptionalPath& vertices = AddRegionOptions(command, request.at, request.radius);
  AddByOption(command, request.by);
  command.OnRun([&](const Invocation& run) {
    Client client = run.Connect();
    if (vertices) request.vertices = ReadVertices(*vertices);
    DefaultToUserName(request.by);
    Print(client.Call(kSaveRegion, request), run.style);
  });
}

void DeclareListRegions(Command command) {
  auto& request = command.Make<RegionsRequest>();
  command.Operand("[OBJECT]", request.object);
  command.CallOnRun(kRegions, request, Print);
}

void DeclareRemoveRegion(Command command) {
  auto& request = command.Make<NameRequest>();
  command.Operand("NAME", request.name);
  command.CallOnRun(kRemoveRegion, request, Print);
}

int RunHold(const HoldRequest& request, bool release, const Invocation& run) {
  const bool only_lists = request.names.empty() && !release;
  const HoldsResult result = only_lists ? run.Connect().Call(kHolds)
                                        : run.Connect().Call(release ? kRelease : kHold, request);
  PrintErrors(result.failed);
  WriteRows(result, result.holds, {{"/id"}, {"/collection"}, {"/by"}, {"/at"}, {"/note"}},
            run.style);
  if (only_lists && result.holds.empty()) PrintNote("No holds.", run.style);
  if (!only_lists) {
    PrintNote(fmt::format("{}: {}{}", release ? "Back in the collection" : "Hidden from now on",
                          fmt::join(result.records, ", "),
                          result.records.empty() ? "nothing that is stored" : ""),
              run.style);
  }
  return result.failed.empty() ? 0 : 1;
}

void DeclareHold(Command command) {
  auto& request = command.Make<HoldRequest>();
  auto& release = command.Make<bool>();
  command.Operand("[ID...]", request.names);
  command.Flag("--release", release, "Lift their holds");
  AddByOption(command, request.by);
  command.Value("--note", request.note, "Why; it is kept with the hold");
  command.OnRun([&](const Invocation& run) {
    DefaultToUserName(request.by);
    return RunHold(request, release, run);
  });
}

}  // namespace

void DeclareCurationCommands(Command program) {
  DeclareDecide(program.AddCommand(
                    "confirm", "Confirm a link: a sherd and a design, two objects, or two regions"),
                DecisionStatus::kConfirmed);
  DeclareDecide(
      program.AddCommand("reject", "Reject such a link, which is then not proposed again"),
      DecisionStatus::kRejected);
  DeclareDecide(program.AddCommand("withdraw", "Leave a link undecided again; the history stays"),
                DecisionStatus::kWithdrawn);
  DeclareDecisions(
      program.AddCommand("decisions", "List the history of decisions, or those on one id"));
  DeclareProposals(
      program.AddCommand("proposals", "List the proposed matches that await a decision"));
  Command region = program.AddGroup("region", "Save, list or delete named regions");
  DeclareSaveRegion(region.AddCommand("save", "Name a region, which is then region:NAME"));
  DeclareListRegions(region.AddCommand("list", "List the regions, or those on one object"));
  DeclareRemoveRegion(region.AddCommand("remove", "Delete a region on which no decision stands"));
  DeclareHold(program.AddCommand("hold", "Put ids on hold, stored or not; or list the holds"));
}

}  // namespace ostraca

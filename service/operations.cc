#include "service/operations.h"

#include <algorithm>

#include "service/add.h"
#include "service/bag/export.h"
#include "service/bag/import.h"
#include "service/browse.h"
#include "service/catalog.h"
#include "service/columns.h"
#include "service/compare.h"
#include "service/constraints.h"
#include "service/display.h"
#include "service/distribution.h"
#include "service/evaluate.h"
#include "service/groups.h"
#include "service/holds.h"
#include "service/objects.h"
#include "service/reconstruct.h"
#include "service/regions.h"
#include "service/reindex.h"
#include "service/search.h"
#include "service/status.h"
#include "service/tokens.h"
#include "service/weights.h"

namespace ostraca {
namespace {

template <class Request, class Result>
Operation Bind(OperationId<Request, Result> id, Role role, Operation::Work work, auto function) {
  return {id.name,
          role,
          work,
          RequestSchema<Request>,
          [] { return SchemaOf<Result>(Requiredness::kRequired); },
          [function](Context& context, const Json& request) {
            const Result result = function(context, request.get<Request>());
            return Json(result);
          }};
}

std::vector<Operation> AllOperations() {
  using enum Role;
  using enum Operation::Work;
  return {
      Bind(kList, kRead, kLookup, ListObjects),
      Bind(kBrowse, kRead, kLookup, Browse),
      Bind(kExportBrowsed, kRead, kView, ExportBrowsed),
      Bind(kIsKnown, kOwner, kLookup, IsKnown),
      Bind(kShow, kRead, kView, ShowObject),
      Bind(kPicture, kRead, kView, Picture),
      Bind(kThumbnail, kRead, kLookup, Thumbnail),
      Bind(kShowPattern, kRead, kView, ShowPattern),
      Bind(kMesh, kRead, kView, LightMesh),
      Bind(kOriginal, kRead, kView, DownloadOriginal),
      Bind(kSegment, kRead, kSearch, SegmentScan),
      Bind(kIdentify, kRead, kSearch, Identify),
      Bind(kFind, kRead, kSearch, FindSherds),
      Bind(kSimilar, kRead, kSearch, FindSimilar),
      Bind(kCompare, kRead, kSearch, Compare),
      Bind(kEvaluate, kRead, kSearch, Evaluate),
      Bind(kGroups, kRead, kView, ShowGroups),
      Bind(kReconstruct, kRead, kSearch, ReconstructDesign),
      Bind(kSaveReconstruction, kEdit, kChange, SaveReconstruction),

      Bind(kDesignTable, kRead, kView, TabulateDesigns),
      Bind(kExportTable, kRead, kView, ExportTable),
      Bind(kExportTableSherds, kRead, kView, ExportTableSherds),
      Bind(kLinks, kRead, kView, LinkPlaces),
      Bind(kExportLinks, kRead, kView, ExportLinks),
      Bind(kExportGraphMl, kRead, kView, ExportGraphMl),
      Bind(kPreviewBag, kEdit, kView, PreviewBag),
      Bind(kExportBag, kEdit, kView, ExportZippedBag),
      Bind(kImportBag, kEdit, kChange, ImportZippedBag),
      Bind(kPlanMerge, kOwner, kView, PlanMerge),
      Bind(kMergeScans, kOwner, kChange, MergeScans),
      Bind(kMergeCuration, kOwner, kChange, MergeCuration),

      Bind(kAdd, kEdit, kChange, AddFiles),
      Bind(kUpload, kEdit, kChange, Upload),
      Bind(kAddCompanion, kEdit, kChange, AddCompanion),
      Bind(kMarkMissing, kOwner, kChange, MarkMissing),
      Bind(kSet, kEdit, kChange, SetOptions),
      Bind(kRename, kEdit, kChange, RenameObject),
      Bind(kRemove, kEdit, kChange, RemoveObjects),
      Bind(kWeights, kRead, kLookup, ShowWeights),
      Bind(kSetWeights, kEdit, kChange, SetWeights),

      Bind(kCatalog, kRead, kLookup, ListCatalog),
      Bind(kExportCatalog, kRead, kView, ExportCatalog),
      Bind(kCatalogValues, kRead, kLookup, ColumnValues),
      Bind(kImportCatalog, kEdit, kChange, ImportCatalog),
      Bind(kUndoImport, kEdit, kChange, UndoImport),
      Bind(kColumns, kRead, kLookup, ShowColumns),
      Bind(kSetColumns, kEdit, kChange, SetColumns),
      Bind(kDecisions, kRead, kLookup, ListDecisions),
      Bind(kExportDecisions, kRead, kView, ExportDecisions),
      Bind(kDecide, kEdit, kChange, Decide),
      Bind(kRegions, kRead, kLookup, ShowRegions),
      Bind(kSaveRegion, kEdit, kChange, SaveRegion),
      Bind(kRemoveRegion, kEdit, kChange, RemoveRegion),
      Bind(kHolds, kEdit, kLookup, ShowHolds),
      Bind(kHold, kEdit, kChange, PutOnHold),
      Bind(kRelease, kEdit, kChange, Release),

      Bind(kStatus, kRead, kLookup, Status),
      Bind(kReindex, kEdit, kChange, Reindex),
      Bind(kRenew, kOwner, kChange, RenewStale),
      Bind(kReport, kRead, kLookup, ShowReport),
      Bind(kProposals, kRead, kLookup, ShowProposals),
      // These two open the archive for themselves, and a snapshot would only hold up removals.
      Bind(kCheck, kEdit, kChange, Check),
      Bind(kBackup, kEdit, kChange, BackUpAsSet),
      Bind(kTokens, kOwner, kLookup, ShowTokens),
      Bind(kAddToken, kOwner, kChange, AddToken),
      Bind(kRevokeToken, kOwner, kChange, Revoke),
      Bind(kResetTokens, kOwner, kChange, ResetTokens),
  };
}

}  // namespace

const Operation& OperationNamed(std::string_view name) {
  static const std::vector<Operation> kAll = AllOperations();
  const auto found = std::ranges::find(kAll, name, &Operation::name);
  if (found == kAll.end()) {
    Fail(ErrorKind::kNotFound, "the daemon cannot {}; restart it, so that it is of this version",
         name);
  }
  return *found;
}

void Authorise(const Operation& operation, const Caller& caller) {
  if (caller.role < operation.role)
    Fail(ErrorKind::kForbidden, "this token may only read; ask for one that may edit");
}

Json Perform(const Context& host, const Operation& operation, const Caller& caller,
             const TaskContext& task, const Json& request) {
  Authorise(operation, caller);
  ValidateSchema(request, operation.request_schema());
  if (operation.work == Operation::Work::kChange) {
    Context context = host.For(caller, task, operation.Access());
    return operation.run(context, request);
  }
  while (true) {
    const std::string epoch = host.archive().VisibilityEpoch();
    const auto is_outdated = [&] { return host.archive().VisibilityEpoch() != epoch; };
    TaskContext interruptible = task;
    interruptible.is_cancelled = [&] {
      return (task.is_cancelled && task.is_cancelled()) || is_outdated();
    };
    try {
      Context context = host.For(caller, interruptible, operation.Access());
      Json result = operation.run(context, request);
      if (!is_outdated()) return result;
    } catch (const Error&) {
      if (!is_outdated()) throw;
    }
    task.ThrowIfCancelled();
  }
}

}  // namespace ostraca

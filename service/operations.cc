#include "service/operations.h"

#include <algorithm>
#include <type_traits>
#include <vector>

#include "base/schema.h"
#include "service/collection/adding.h"
#include "service/collection/browsing.h"
#include "service/collection/displaying.h"
#include "service/collection/viewing.h"
#include "service/curation/catalog.h"
#include "service/curation/columns.h"
#include "service/curation/decisions.h"
#include "service/curation/regions.h"
#include "service/curation/restricting.h"
#include "service/upkeep/operating.h"
#include "service/upkeep/reindexing.h"
#include "service/upkeep/renewing.h"

namespace ostraca {
namespace {

// `function` is a member of Service, or takes one first.
template <class Request>
Operation Of(std::string_view name, Role role, Operation::Work work, auto function) {
  using Result = std::invoke_result_t<decltype(function), Service&, Request>;
  return {name,
          role,
          work,
          SchemaOf<Request>(Requiredness::kOptional),
          [] { return SchemaOf<Result>(Requiredness::kRequired); },
          [function](Service& service, const Json& request) {
            return Json(std::invoke(function, service, request.get<Request>()));
          }};
}

std::vector<Operation> AllOperations() {
  using enum Role;
  using enum Operation::Work;
  const auto weights = [](const Service& service, Empty) { return service.ShowWeights(); };
  return {
      Of<ListRequest>("list", kRead, kLookup, &Service::List),
      Of<BrowseRequest>("browse", kRead, kLookup, Browse),
      Of<BrowseRequest>("export_browsed", kRead, kView, ExportBrowsed),
      Of<KnownRequest>("known", kOwner, kLookup, IsKnown),
      Of<ShowRequest>("show", kRead, kView, &Service::Show),
      Of<PictureRequest>("picture", kRead, kView, Picture),
      Of<NameRequest>("thumbnail", kRead, kLookup, Thumbnail),
      Of<ObjectRef>("pattern", kRead, kView, ShowPattern),
      Of<MeshRequest>("mesh", kRead, kView, LightMesh),
      Of<OriginalRequest>("original", kRead, kView, DownloadOriginal),
      Of<ObjectRef>("segment", kRead, kSearch, &Service::Segment),
      Of<SearchRequest>("identify", kRead, kSearch, &Service::Identify),
      Of<SearchRequest>("find", kRead, kSearch, &Service::Find),
      Of<SimilarRequest>("similar", kRead, kSearch, &Service::Similar),
      Of<EvaluateRequest>("evaluate", kRead, kSearch, &Service::Evaluate),

      Of<AddRequest>("add", kEdit, kChange, AddFiles),
      Of<UploadRequest>("upload", kEdit, kChange, Upload),
      Of<CompanionRequest>("add_companion", kEdit, kChange, AddCompanion),
      Of<MissingRequest>("missing", kOwner, kChange, NoteMissing),
      Of<SetRequest>("set", kEdit, kChange, &Service::Set),
      Of<RenameRequest>("rename", kEdit, kChange, &Service::Rename),
      Of<RemoveRequest>("remove", kEdit, kChange, &Service::Remove),
      Of<Empty>("weights", kRead, kLookup, weights),
      Of<WeightsRequest>("set_weights", kEdit, kChange, &Service::SetWeights),

      Of<CatalogRequest>("catalog", kRead, kLookup, ListCatalog),
      Of<CatalogRequest>("export_catalog", kRead, kView, ExportCatalog),
      Of<ValuesRequest>("catalog_values", kRead, kLookup, ColumnValues),
      Of<ImportRequest>("import_catalog", kEdit, kChange, ImportCatalog),
      Of<Empty>("undo_import", kEdit, kChange, UndoImport),
      Of<Empty>("columns", kRead, kLookup, ShowColumns),
      Of<ColumnsRequest>("set_columns", kEdit, kChange, SetColumns),
      Of<DecisionsRequest>("decisions", kRead, kLookup, ListDecisions),
      Of<DecisionsRequest>("export_decisions", kRead, kView, ExportDecisions),
      Of<DecideRequest>("decide", kEdit, kChange, Decide),
      Of<RegionsRequest>("regions", kRead, kLookup, ShowRegions),
      Of<SaveRegionRequest>("save_region", kEdit, kChange, SaveRegion),
      Of<NameRequest>("remove_region", kEdit, kChange, RemoveRegion),
      Of<Empty>("holds", kEdit, kLookup, ShowHolds),
      Of<HoldRequest>("hold", kEdit, kChange, PutOnHold),
      Of<HoldRequest>("release", kEdit, kChange, Release),

      Of<Empty>("status", kRead, kLookup, Status),
      Of<ReindexRequest>("reindex", kEdit, kChange, Reindex),
      Of<Empty>("renew", kOwner, kChange, RenewStale),
      Of<ReportRequest>("report", kRead, kLookup, ShowReport),
      Of<ProposalsRequest>("proposals", kRead, kLookup, ShowProposals),
      // These two open the archive for themselves, and a snapshot would only hold up removals.
      Of<Empty>("check", kEdit, kChange, Check),
      Of<Empty>("backup", kEdit, kChange, BackUpAsSet),
      Of<Empty>("tokens", kOwner, kLookup, ShowTokens),
      Of<TokenRequest>("add_token", kOwner, kChange, AddToken),
      Of<NameRequest>("revoke_token", kOwner, kChange, Revoke),
      Of<Empty>("reset_tokens", kOwner, kChange, ResetTokens),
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

Json Perform(const Service& host, const Operation& operation, const Caller& caller,
             const TaskContext& job, const Json& request) {
  Authorise(operation, caller);
  ValidateSchema(request, operation.request_schema);
  if (operation.work == Operation::Work::kChange) {
    Service service = host.For(caller, job, operation.Access());
    return operation.run(service, request);
  }
  while (true) {
    const std::string restrictions = host.archive().VisibilityEpoch();
    const auto is_outdated = [&] { return host.archive().VisibilityEpoch() != restrictions; };
    TaskContext watchful = job;
    watchful.is_cancelled = [&] {
      return (job.is_cancelled && job.is_cancelled()) || is_outdated();
    };
    try {
      Service service = host.For(caller, watchful, operation.Access());
      Json result = operation.run(service, request);
      if (!is_outdated()) return result;
    } catch (const Error&) {
      if (!is_outdated()) throw;
    }
    job.ThrowIfCancelled();
  }
}

}  // namespace ostraca

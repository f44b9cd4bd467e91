#include "service/add.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "indexer/missing_sources.h"
#include "indexer/walk.h"
#include "io/appearance.h"
#include "io/format.h"
#include "query/pattern/twins.h"
#include "service/lookup.h"
#include "service/validation.h"

namespace ostraca {

namespace {

namespace fs = std::filesystem;

void WarnOfTwins(const Context& context, Summary& design) {
  const Archive archive = context.archive().Snapshot();
  const std::optional<Record> record = archive.Find(design.key);
  if (!record || archive.IsStale(*record)) return;
  for (const std::uint64_t key : FindTwins(archive, *record, {.threads = context.task().threads})) {
    design.warnings.push_back(fmt::format(
        "seems to show the same design as {}; confirm that they are one, or remove either",
        archive.Get(key).id));
  }
  design.notices = SplitRemedies(design.warnings);
}

}  // namespace

void AddResult::Append(AddedFile file) {
  ++*std::array{&added, &replaced, &unchanged, &duplicate, &skipped, &failed, &held}.at(
      static_cast<std::size_t>(file.outcome));
  files.push_back(std::move(file));
}

void AddBatch(Context& context, const std::vector<std::string>& paths,
              const std::function<Incoming(std::size_t)>& load, const IngestOptions& options,
              const std::function<void(const AddedFile&)>& report) {
  Validate(options.settings);
  const auto summarise = [&](std::size_t index, const Ingested& ingested) {
    AddedFile file{paths[index], ingested.outcome, ingested.message,
                   Summarise(context, ingested.records), ingested.error};
    if (!file.message.empty()) file.notice = SplitRemedy(file.message);
    for (Summary& summary : file.objects) {
      if (IsNew(file.outcome) && !options.dry_run && summary.kind == Kind::kDesign)
        WarnOfTwins(context, summary);
    }
    report(file);
  };
  Ingest(context.archive(), context.Extractors(), {paths.size(), load, summarise}, options,
         context.task());
}

AddResult AddFiles(Context& context, AddRequest request) {
  std::vector<std::string> paths;
  for (Incoming& incoming : request.files) {
    if (!incoming.source.empty() && context.caller().role != Role::kOwner)
      Fail(ErrorKind::kForbidden, "a request cannot name a path on the server as a file's source");
    if (incoming.packed && context.caller().role != Role::kOwner)
      Fail(ErrorKind::kForbidden, "a request cannot bring features of its own");
    const fs::path name = paths.emplace_back(ValidText("a file's name", incoming.file.name, 1000));
    incoming.file.name = name.filename();
    if (incoming.id.empty()) incoming.id = name.parent_path() / name.stem();
  }
  const auto load = [&](std::size_t index) {
    const SourceFile& file = request.files[index].file;
    if (std::ranges::any_of(fs::path(paths[index]).parent_path(), IsSystemFolder))
      Fail(ErrorKind::kNotAScan, "lies in a recycle bin, a snapshot or a system's folder");
    CheckMagic(
        DetectAcceptedFormat(request.options.collection, file.name, request.options.settings),
        file.bytes.size(), file.bytes);
    return std::move(request.files[index]);
  };
  AddResult result{request.options.dry_run};
  AddBatch(context, paths, load, request.options,
           [&](const AddedFile& file) { result.Append(file); });
  return result;
}

AddedFile Upload(Context& context, UploadRequest request) {
  if (request.name.empty())
    Fail(ErrorKind::kUsage, "give the file's name, whose extension says its format");
  AddRequest one{.options = {request.collection, request.settings, request.replace, request.dry_run,
                             request.not_held}};
  one.files.push_back({.file = {request.name, std::move(request.bytes)}});
  AddedFile file = AddFiles(context, std::move(one)).files.at(0);
  if (file.outcome == Outcome::kHeld) file.error = ErrorKind::kConflict;
  if (!file.message.empty()) Fail(file.error, "{}: {}", file.path, file.message);
  return file;
}

ChangeResult AddCompanion(Context& context, const CompanionRequest& request) {
  const std::string name = NormalText(request.companion);
  Original arrived{.companions = {{name, Sha256(request.bytes), request.bytes.size(), true}}};
  for (const std::string& named : ListAppearance(name, request.bytes))
    arrived.missing.push_back(NormalText(named));
  Archive& archive = context.archive();
  const auto lock = archive.LockForWrite();
  const Record record = Lookup(archive, request.name, Collection::kObjects);
  if (std::ranges::count(record.current.original.missing, name) == 0)
    Fail(ErrorKind::kConflict, "{} lacks no companion called {:.200}", record.id, name);
  archive.originals().Put(arrived.companions[0].sha256, request.bytes);
  std::vector<RecordWrite> entries;
  for (Record& sibling : archive.FromSameFile(record)) {
    MergeAppearance(sibling, arrived);
    entries.push_back({sibling});
  }
  return {Summarise(context, archive.Store(entries))};
}

MissingResult MarkMissing(Context& context, const MissingRequest& request) {
  Archive& archive = context.archive();
  return {MarkMissingSources(archive, archive.ListKeys(request.collection), request.folder)};
}

}  // namespace ostraca

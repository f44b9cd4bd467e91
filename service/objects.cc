#include "service/objects.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "base/text.h"
#include "io/metadata.h"
#include "service/catalog.h"
#include "service/lookup.h"
#include "service/pattern_pictures.h"
#include "service/surface_pictures.h"
#include "store/curation/holds.h"
#include "store/curation/reconstructions.h"

namespace ostraca {
namespace {

// The sherds from the same file and page, if there are several.
std::vector<Record> TrayOf(const Archive& archive, const Record& record) {
  std::vector<Record> tray = archive.FromSameFile(record);
  std::erase_if(tray,
                [page = record.current.place.value_or(TrayPlace()).page](const Record& sherd) {
                  return !sherd.current.place || sherd.current.place->page != page;
                });
  if (tray.size() == 1) tray.clear();
  return tray;
}

NamedBytes DrawStoredTray(const Context& context, const std::vector<Record>& tray) {
  std::vector<NamedObject> sherds;
  sherds.reserve(tray.size());
  for (const Record& sherd : tray)
    sherds.push_back({sherd.id, LoadPart(context, sherd, Artefact::kHeightMap)});
  return DrawTray(tray.front().current.added_as, sherds);
}

}  // namespace

Summary Summarise(const Record& record) {
  const ScanMetadata& found = record.findings;
  std::vector<std::string> warnings = found.warnings;
  if (record.current.source_changed) warnings.emplace_back(kSourceChanged);
  const std::vector<std::string>& missing = record.current.original.missing;
  if (!missing.empty()) {
    warnings.push_back(
        fmt::format("names materials or textures that were not found, and are not kept: {:.300}; "
                    "add a folder that holds both it and them",
                    fmt::format("{}", fmt::join(missing, ", "))));
  }
  return {.id = record.id,
          .key = record.key,
          .kind = found.kind,
          .extent = found.extent,
          .units = found.units,
          .mm_per_px = found.mm_per_px,
          .scale_basis = found.scale_basis,
          .approximate_scale = found.approximate_scale,
          .polarity = found.polarity,
          .contents = found.contents,
          .source = record.current.source,
          .source_missing = record.current.source_missing,
          .missing_companions = missing,
          .warnings = warnings,
          .notices = SplitRemedies(warnings),
          .mm_per_unit = found.mm_per_unit,
          .side = found.side,
          .side_in_doubt = found.side_in_doubt,
          .is_rubbing = found.is_rubbing};
}

KnownResult IsKnown(const Context& context, const KnownRequest& request) {
  return {!Candidates(context.archive(), request.name, request.only, Held::kIncluded).empty()};
}

NamedBytes Picture(const Context& context, const PictureRequest& request) {
  const Archive& archive = context.archive();
  const Record record = Lookup(archive, request.name);
  if (request.of == Shown::kRelief)
    return DrawHeightMap({record.id, LoadPart(context, record, Artefact::kHeightMap)});
  if (request.of == Shown::kCurves && record.findings.kind != Kind::kRelief)
    return DrawCurves(
        {record.id, LoadStored(context, {request.name}, std::nullopt).features.extracted});
  if (request.of == Shown::kTray) {
    const std::vector<Record> tray = TrayOf(archive, record);
    if (!tray.empty()) return DrawStoredTray(context, tray);
  }
  Fail(ErrorKind::kNotFound, "{} has no picture of its {}", request.name, NameOf(request.of));
}

std::vector<Summary> Summarise(const Context& context, const std::vector<Record>& records) {
  const std::vector<std::string> columns = VisibleColumns(context);
  std::vector<Summary> summaries;
  for (const Record& record : records) {
    Summary& summary = summaries.emplace_back(Summarise(record));
    if (record.key == 0) continue;
    summary.stale = context.archive().IsStale(record);
    summary.is_reconstructed = record.collection == Collection::kDesigns &&
                               FindReconstruction(context.archive(), record.key).has_value();
    summary.catalog = VisibleFields(context.archive(), record.key, columns);
  }
  return summaries;
}

ListResult ListObjects(const Context& context, const ListRequest& request) {
  std::vector<NameEntry> all;
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    if (request.collection.value_or(collection) != collection) continue;
    std::ranges::move(context.archive().Ids(collection, NormalText(request.prefix)),
                      std::back_inserter(all));
  }
  if (const auto keys = FilterByCatalog(context, request.where))
    std::erase_if(all, [&](const NameEntry& listed) { return !keys->contains(listed.key); });
  ListResult result;
  CutPage(all, request, result);
  std::vector<Record> records;
  records.reserve(all.size());
  for (const NameEntry& listed : all) records.push_back(context.archive().Get(listed.key));
  for (Summary& summary : Summarise(context, records))
    (summary.kind == Kind::kDesign ? result.designs : result.objects).push_back(std::move(summary));
  return result;
}

ShowResult ShowObject(const Context& context, const ShowRequest& request) {
  const Archive& archive = context.archive();
  const Record record = Lookup(archive, request.name);
  ShowResult result{Summarise(context, {record}).front()};
  result.summary = static_cast<const Summary&>(result);
  result.face = record.findings.face;
  result.stored_at = archive.PathOf(record.current.original.file);
  result.current = record.current;
  result.earlier = record.earlier;
  result.decisions = DecidedOn(archive, record.key);
  result.reconstruction = DescribeProvenance(archive, record);
  if (context.caller().role != Role::kOwner || IsWithheld(archive, record.current.original.file))
    result.stored_at.clear();
  if (record.findings.kind == Kind::kSherd && archive.HasValid(record, Artefact::kPattern))
    result.finish = archive.features().LoadPattern(record.serial).finish;

  const std::vector<Record> tray = TrayOf(archive, record);
  for (const Record& sherd : tray) result.tray.push_back(sherd.id);
  if (!request.pictures) return result;
  result.pictures =
      DrawObject({record.id, LoadStored(context, {request.name}, std::nullopt).features.extracted});
  if (request.analysis) {
    if (record.collection == Collection::kDesigns)
      Fail(ErrorKind::kUsage, "{} is a drawing, which has no surface to analyse", record.id);
    std::ranges::move(DrawAnalysis(record.id, LoadPyramid(context, record), record.findings),
                      std::back_inserter(result.pictures));
  }
  if (!tray.empty()) result.pictures.push_back(DrawStoredTray(context, tray));
  return result;
}

NamedBytes DownloadOriginal(const Context& context, const OriginalRequest& request) {
  const Archive& archive = context.archive();
  const Record record = Lookup(archive, request.name);
  const std::vector<Version> versions = record.Versions();
  const std::size_t number = request.version.value_or(versions.size());
  if (number < 1 || number > versions.size())
    Fail(ErrorKind::kNotFound, "{} has versions 1 to {}", record.id, versions.size());
  const Original& original = versions[number - 1].original;
  RefuseWithheld(archive, record, versions[number - 1]);
  if (number < versions.size() && HasHiddenSherd(archive, record))
    Fail(ErrorKind::kForbidden, "that version may show a sherd that is on hold or removed");
  const auto companion =
      std::ranges::find(original.companions, request.companion, &StoredFile::name);
  if (!request.companion.empty() && companion == original.companions.end())
    Fail(ErrorKind::kNotFound, "{} has no such companion", record.id);
  const StoredFile& file = request.companion.empty() ? original.file : *companion;
  if (IsWithheld(archive, file))
    Fail(ErrorKind::kForbidden, "that file also belongs to something that is on hold");
  Bytes bytes = archive.ReadStored(file);
  // A glTF's buffer is bare geometry. Nothing says where an earlier version of a scan lay.
  const bool is_buffer = !request.companion.empty() && !file.optional;
  const bool is_unknown = record.collection == Collection::kObjects &&
                          original.Fingerprint() != record.current.original.Fingerprint();
  if (archive.is_redacted() && (is_unknown || record.redaction.HidesPosition() ||
                                (!is_buffer && MayHoldLocation(file.name, bytes)))) {
    Fail(ErrorKind::kForbidden,
         "this file of {} may say where it was found, so only editors can download it", record.id);
  }
  return {std::filesystem::path(file.name).filename(), std::move(bytes)};
}

}  // namespace ostraca

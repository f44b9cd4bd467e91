#include "service/bag/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/version.h"
#include "io/metadata.h"
#include "service/bag/data_package.h"
#include "service/bag/originals.h"
#include "service/columns.h"
#include "service/made_with.h"
#include "store/curation/holds.h"
#include "store/curation/regions.h"
#include "store/upkeep/runs.h"

namespace ostraca {
namespace {

// What the tables call a record or a region, and whether its coordinates may leave.
struct Exported {
  std::string name;
  bool hides_position = false;
  std::string fingerprint;
};

class Exporter {
 public:
  Exporter(const Context& context, const ExportRequest& request)
      : context_(context), archive_(context.archive()), request_(request), layout_(archive_) {}

  PlannedBag Run() {
    ChooseColumns();
    const std::vector<std::uint64_t> keys = Select();
    for (std::size_t done = 0; const std::uint64_t key : keys) {
      context_.task().Report("listing", done++, keys.size());
      context_.task().ThrowIfCancelled();
      AddRecord(archive_.Get(key));
    }
    AddRegions();
    AddDecisions();
    AddReconstructions();

    std::vector<BagEntry> entries = EncodeDataPackage(tables_, DescribeRun(archive_));
    entries.insert(entries.end(), layout_.entries().begin(), layout_.entries().end());
    for (const BagEntry& entry : entries) result_.bytes += entry.size;
    AddTagFiles(entries, {{"Bag-Software-Agent", fmt::format("Ostraca {}", ProgramVersion())},
                          {"External-Description",
                           fmt::format("Scans of {} decorated artefacts and drawings of {} "
                                       "designs. data/datapackage.json describes the tables.",
                                       result_.objects, result_.designs)}});
    result_.notices = SplitRemedies(result_.warnings);
    return {result_, std::move(entries)};
  }

 private:
  void ChooseColumns() {
    std::vector<std::string> withheld;
    std::vector<std::string> located;
    for (const CatalogColumn& column : CatalogColumns(archive_)) {
      const bool is_withheld = IsWithheld(column, context_.options().columns);
      if (is_withheld && !request_.with_withheld) {
        withheld.push_back(column.name);
      } else if (column.has_coordinates && !request_.with_locations) {
        located.push_back(column.name);
      } else {
        result_.columns.push_back(column.name);
        if (is_withheld) tables_.withheld_columns.push_back(column.name);
      }
    }
    tables_.catalogue.columns = result_.columns;
    if (!withheld.empty())
      Warn(fmt::format("withheld columns are left out: {}", fmt::join(withheld, ", ")),
           Remedy::kWithWithheld);
    if (!located.empty())
      Warn(fmt::format("columns that seem to hold coordinates are left out: {}",
                       fmt::join(located, ", ")),
           Remedy::kWithLocations);
  }

  void Warn(const std::string& what, Remedy remedy) {
    result_.warnings.push_back(fmt::format("{}; {}", what, remedy));
  }

  [[nodiscard]] std::vector<std::uint64_t> Select() const {
    const auto selected = FilterByCatalog(context_, request_.where);
    std::vector<std::uint64_t> keys = archive_.ListKeys(Collection::kObjects);
    if (selected) std::erase_if(keys, [&](std::uint64_t key) { return !selected->contains(key); });
    const std::set objects(keys.begin(), keys.end());
    for (const std::uint64_t key : archive_.ListKeys(Collection::kDesigns)) {
      const auto is_linked = [&](std::uint64_t other) {
        return objects.contains(other) && !ListCurrentDecisions(archive_, key, other).empty();
      };
      if (!selected || selected->contains(key) ||
          std::ranges::any_of(ListLinkedKeys(archive_, key), is_linked))
        keys.push_back(key);
    }
    if (selected && keys.empty())
      Fail(ErrorKind::kNotFound, "nothing in the catalogue meets the conditions");
    return keys;
  }

  [[nodiscard]] bool HidesPosition(const Record& record) const {
    if (request_.with_locations || record.collection == Collection::kDesigns) return false;
    if (!archive_.HasValid(record, Artefact::kShape) &&
        !HasFailedToRenew(archive_, record.key, record.findings.kind))
      context_.FailStale("the features that tell whether a scan is georeferenced");
    return archive_.Redacted().Get(record.key).redaction.HidesPosition();
  }

  // The sherds of a tray share their file, which is read only once.
  bool MayLocate(const StoredFile& file) {
    if (request_.with_locations) return false;
    const auto [known, is_new] = may_locate_.try_emplace(file.sha256);
    if (is_new) known->second = FileMayHoldLocation(file.name, archive_.PathOf(file));
    return known->second;
  }

  // Empty if it may leave.
  std::string WhyOriginalStays(const Record& record, bool hides_position) {
    const Original& original = record.current.original;
    if (IsWithheld(archive_, original))
      return "its original also shows something that is on hold or removed";
    if (hides_position)
      return fmt::format("its original is in map coordinates, or may be; {}",
                         Remedy::kWithLocations);
    if (MayLocate(original.file))
      return fmt::format("its original has tags or comments that may hold a location; {}",
                         Remedy::kWithLocations);
    return {};
  }

  std::vector<StoredFile> ChooseCompanions(const Record& record) {
    std::vector<StoredFile> companions = record.current.original.companions;
    std::erase_if(companions, [&](const StoredFile& file) {
      if (!file.optional) return false;
      if (IsWithheld(archive_, file)) {
        result_.warnings.push_back(
            fmt::format("{}: {} is left out, since it also belongs to something that is on hold",
                        record.id, file.name));
        return true;
      }
      if (MayLocate(file))
        Warn(fmt::format("{}: {} is left out, since it may hold a location", record.id, file.name),
             Remedy::kWithLocations);
      return MayLocate(file);
    });
    return companions;
  }

  void AddRecord(const Record& record) {
    const Version& version = record.current;
    const ScanMetadata& found = record.findings;
    const Exported& exported =
        exported_[record.key] = {CatalogName(record.collection, record.id), HidesPosition(record),
                                 version.original.Fingerprint()};
    ++(record.collection == Collection::kDesigns ? result_.designs : result_.objects);
    BagObject& row = tables_.objects.emplace_back(BagObject{
        exported.name, found.kind, "", exported.fingerprint, version.added_as, version.added_at,
        KnownMmPerUnit(found), found.side, found.polarity, found.extent, version.place});
    if (row.tray && exported.hides_position) row.tray->outline.clear();
    if (version.settings != ScanOptions()) tables_.settings.push_back({row.id, version.settings});
    if (CatalogEntry fields = VisibleFields(archive_, record.key, result_.columns); !fields.empty())
      tables_.catalogue.rows.push_back({row.id, std::move(fields)});
    if (std::string why = WhyOriginalStays(record, exported.hides_position); !why.empty())
      return result_.left_out.push_back({row.id, std::move(why)});
    for (BagFile& file : layout_.Place(record, ChooseCompanions(record))) {
      if (row.original.empty()) row.original = file.path;
      file.id = row.id;
      tables_.files.push_back(std::move(file));
    }
  }

  // Nothing says where an earlier version of a scan lay.
  [[nodiscard]] bool MayShowPositions(const Exported& object,
                                      const std::string& fingerprint) const {
    return request_.with_locations || (!object.hides_position && object.fingerprint == fingerprint);
  }

  void AddRegions() {
    std::vector<std::string> located;
    for (const SavedRegion& it : ListRegions(archive_)) {
      if (!exported_.contains(it.object)) continue;
      const Exported& object = exported_.at(it.object);
      if (!MayShowPositions(object, it.version)) {
        located.push_back(it.name);
        continue;
      }
      tables_.regions.push_back({it.name, object.name, it.version, it.at, it.radius, it.vertices,
                                 it.center, it.reach, it.by, it.saved_at});
      exported_[it.key] = {kRegionPrefix + it.name, false, it.version};
    }
    result_.regions = tables_.regions.size();
    if (!located.empty())
      Warn(fmt::format("regions on a georeferenced scan, or on an earlier version of one that may "
                       "have been, are left out with their decisions: {}",
                       fmt::join(located, ", ")),
           Remedy::kWithLocations);
  }

  void AddDecisions() {
    std::size_t notes = 0;
    for (const Decision& it : LoadAllDecisions(archive_)) {
      if (!exported_.contains(it.first.key) || !exported_.contains(it.second.key)) continue;
      const Exported& first = exported_.at(it.first.key);
      const Exported& second = exported_.at(it.second.key);
      const bool stands = IsCurrent(archive_, it);
      const bool may_place =
          MayShowPositions(first, it.first.version) && MayShowPositions(second, it.second.version);
      if (!it.note.empty() && !request_.with_withheld) ++notes;
      tables_.decisions.push_back({first.name, second.name, it.ruling, it.relation, stands, it.by,
                                   it.at, request_.with_withheld ? it.note : "", it.pose,
                                   may_place ? it.transform : std::nullopt, it.first.version,
                                   it.second.version, it.made_with});
    }
    result_.decisions = tables_.decisions.size();
    if (notes > 0)
      Warn(fmt::format("the notes of decisions are left out, since they may name a place: {}",
                       notes),
           Remedy::kWithWithheld);
  }

  void AddReconstructions() {
    for (const SavedReconstruction& saved : ListReconstructions(archive_)) {
      if (!exported_.contains(saved.design)) continue;
      const Exported& design = exported_.at(saved.design);
      for (const SavedStroke& it : saved.strokes) {
        if (!exported_.contains(it.sherd)) continue;
        tables_.reconstructions.push_back(
            {design.name, exported_.at(it.sherd).name, it.version, it.piece, it.pose, it.anchor_mm,
             it.region, saved.size_px, saved.made_with, saved.drawn.sha256 != design.fingerprint,
             saved.by, saved.at});
      }
    }
  }

  const Context& context_;
  const Archive& archive_;
  const ExportRequest& request_;
  OriginalsLayout layout_;
  BagTables tables_;
  ExportResult result_;
  std::map<std::uint64_t, Exported> exported_;
  std::map<std::string, bool> may_locate_;
};

}  // namespace

PlannedBag PlanBag(const Context& context, const ExportRequest& request) {
  return Exporter(context, request).Run();
}

ExportResult PreviewBag(const Context& context, const ExportRequest& request) {
  return PlanBag(context, request).result;
}

NamedBytes ExportZippedBag(const Context& context, const ExportRequest& request) {
  const PlannedBag bag = PlanBag(context, request);
  if (bag.result.bytes > kLargestZippedBag) {
    Fail(ErrorKind::kUsage,
         "this bag has {} MiB, and a download may have {}; filter it, or ask whoever keeps the "
         "archive to export it",
         bag.result.bytes >> 20U, kLargestZippedBag >> 20U);
  }
  return {"bag.zip", ZipBag(bag.entries, "bag", context.task())};
}

}  // namespace ostraca

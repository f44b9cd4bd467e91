// The part of import.h that merges what people have said.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/clock.h"
#include "base/text.h"
#include "service/bag/recognise.h"
#include "service/columns.h"
#include "service/made_with.h"
#include "store/curation/foreign_decisions.h"
#include "store/curation/regions.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

// What one of the bag's names stands for here.
struct Counterpart {
  std::uint64_t key = 0;
  std::string name;
  bool is_read_alike = true;  // If not, the bag's poses do not apply to it.
};

bool IsReadAlike(const BagObject& object, const Record& record) {
  const ScanMetadata& found = record.findings;
  if (record.current.original.Fingerprint() != object.fingerprint)
    return true;  // It needs review anyway.
  const double ratio = object.mm_per_unit.value_or(0) / MmPerUnit(found);
  return found.kind == object.kind &&
         (found.kind == Kind::kRelief ||
          (found.side == object.side && found.polarity == object.polarity &&
           std::abs(ratio - 1) < 0.005));
}

class CurationMerger {
 public:
  CurationMerger(Context& context, const MergeRequest& request)
      : context_(context),
        archive_(context.archive()),
        tables_(request.tables),
        options_(request.options) {}

  // Each step is a commit, and a second run completes a first that was cut short.
  MergeResult Run() {
    const auto lock = archive_.LockForWrite();
    FindCounterparts();
    MergeCatalogue();
    MergeRegions();
    MergeHistory();
    MergeReconstructions();
    return result_;
  }

 private:
  void FindCounterparts() {
    for (const BagObject& object : tables_.objects) {
      const std::optional<Record> same = FindSameObject(archive_, object, options_);
      if (!same || same->held) continue;
      const Counterpart& found = known_[object.id] = {
          same->key, CatalogName(same->collection, same->id), IsReadAlike(object, *same)};
      if (!found.is_read_alike)
        result_.warnings.push_back(
            fmt::format("{} is read with another side, scale or kind in the bag; it stays as it is "
                        "here, and the bag's poses of it are dropped",
                        found.name));
    }
  }

  // Returns those that are taken. What the other archive withheld must not become public here.
  std::set<std::string> AddColumns(std::vector<CatalogColumn>& columns) {
    std::set<std::string> taken;
    for (const std::string& name : tables_.catalogue.columns) {
      const bool was_withheld = std::ranges::count(tables_.withheld_columns, name) > 0;
      const auto own = std::ranges::find(columns, name, &CatalogColumn::name);
      const CatalogColumn column =
          own != columns.end()
              ? *own
              : CatalogColumn{name, false, was_withheld ? std::optional(false) : std::nullopt};
      if (was_withheld && !IsWithheld(column, context_.options().columns)) {
        result_.warnings.push_back(
            fmt::format("the column {} was withheld in the bag's archive and is open here, so it "
                        "was passed over; withhold it, and import again",
                        name));
        continue;
      }
      if (own == columns.end()) columns.push_back(column);
      taken.insert(name);
    }
    return taken;
  }

  void MergeCatalogue() {
    Transaction transaction(archive_);
    const CatalogImport import{LastImport(archive_).value_or(CatalogImport()).number + 1, "a bag",
                               UtcText(), CatalogColumns(archive_)};
    std::vector<CatalogColumn> columns = import.columns_before;
    const std::set<std::string> taken = AddColumns(columns);
    std::set<std::uint64_t> seen;
    for (const auto& [id, fields] : tables_.catalogue.rows) {
      if (!known_.contains(id) || !seen.insert(known_[id].key).second) continue;
      CatalogEntry own = LoadCatalogEntry(archive_, known_[id].key);
      OwnedRow changes{{known_[id].key}};
      for (const auto& [name, value] : fields) {
        if (!taken.contains(name) || own[name] == NormalText(value)) continue;
        if (!own[name].empty()) {
          result_.warnings.push_back(
              fmt::format("{}: {} stays \"{:.100}\", though the bag has \"{:.100}\"",
                          known_[id].name, name, own[name], value));
          continue;
        }
        changes.fields[name] = NormalText(value);
        std::ranges::find(columns, name, &CatalogColumn::name)->has_coordinates |=
            HasCoordinates(name, value);
      }
      if (ChangeRow(archive_, changes, import.number, transaction.batch())) ++result_.catalog_rows;
    }
    if (result_.catalog_rows == 0) return;
    PutImport(import, transaction.batch());
    PutCatalogColumns(columns, transaction.batch());
    transaction.Commit();
  }

  void MergeRegions() {
    const std::vector<SavedRegion> stored = ListRegions(archive_);
    for (const BagRegion& it : tables_.regions) {
      if (!known_.contains(it.id)) continue;
      const std::uint64_t object = known_[it.id].key;
      const SavedRegion* const same = FindSameRegion(stored, it, object, options_);
      const SavedRegion region =
          same != nullptr
              ? *same
              : StoreRegion(archive_, {0, WithPrefix(it.name, options_), object, it.fingerprint,
                                       it.points, it.radius, it.vertices, it.center, it.reach,
                                       NormalText(it.by), it.at});
      result_.regions += same == nullptr ? 1 : 0;
      known_[kRegionPrefix + it.name] = {region.key, kRegionPrefix + region.name};
    }
  }

  void MergeHistory() {
    std::vector<ForeignDecision> foreign;
    std::map<std::uint64_t, std::string> names;
    for (const BagDecision& it : tables_.decisions) {
      if (!known_.contains(it.first) || !known_.contains(it.second)) continue;
      const Counterpart& first = known_[it.first];
      const Counterpart& second = known_[it.second];
      if (first.key == second.key) continue;
      names.insert({{first.key, first.name}, {second.key, second.name}});
      foreign.push_back(
          {{0,
            {first.key, it.first_fingerprint},
            {second.key, it.second_fingerprint},
            it.ruling,
            it.relation,
            first.is_read_alike && second.is_read_alike ? it.pose : std::nullopt,
            it.transform,
            NormalText(it.by),
            it.at,
            NormalText(it.note),
            it.made_with ? std::optional(KeepMethodOptions(*it.made_with)) : std::nullopt},
           it.stands});
    }
    if (const std::size_t lost = tables_.decisions.size() - foreign.size(); lost > 0)
      result_.warnings.push_back(fmt::format(
          "decisions that were passed over, since one of their ends is not stored here: {}", lost));
    Transaction transaction(archive_);
    const MergedDecisions merged = MergeDecisions(archive_, foreign, transaction.batch());
    if (!transaction.batch().empty()) transaction.Commit();
    if (merged.notes > 0)
      result_.warnings.push_back(
          fmt::format("known decisions that have got their notes from this bag: {}", merged.notes));
    result_.decisions = merged.added;
    const auto describe = [&](const Decision& it) {
      return fmt::format("{} {} the {} of {} and {}", it.by, NameOf(it.ruling), NameOf(it.relation),
                         names[it.first.key], names[it.second.key]);
    };
    for (const Decision& it : merged.overruled)
      result_.warnings.push_back(fmt::format(
          "in the bag, {}; that is in the history now, but the decision made here stands",
          describe(it)));
    for (const Decision& it : merged.superseded)
      result_.warnings.push_back(
          fmt::format("{}, and a later decision in the bag has taken its place", describe(it)));
  }

  // Without this, a design's own sherds would pass for evidence of it.
  void MergeReconstructions() {
    std::map<std::uint64_t, SavedReconstruction> by_design;
    for (const BagStroke& it : tables_.reconstructions) {
      if (!known_.contains(it.design) || !known_.contains(it.id)) continue;
      SavedReconstruction& saved = by_design[known_[it.design].key];
      if (saved.strokes.empty())
        saved = {0,
                 {},
                 it.size_px,
                 it.features,
                 NormalText(it.by),
                 it.at,
                 {it.is_retouched ? "" : FingerprintOf(it.design)}};
      saved.strokes.push_back(
          {known_[it.id].key, it.fingerprint, it.piece, it.pose, it.anchor_mm, it.part});
      saved.drawn.sherds.insert(known_[it.id].key);
    }
    for (const auto& [design, saved] : by_design) {
      if (FindReconstruction(archive_, design)) continue;
      StoreReconstruction(archive_, {archive_.Get(design)}, saved);
      ++result_.reconstructions;
    }
  }

  [[nodiscard]] std::string FingerprintOf(const std::string& id) const {
    return std::ranges::find(tables_.objects, id, &BagObject::id)->fingerprint;
  }

  Context& context_;
  Archive& archive_;
  const BagTables& tables_;
  const MergeOptions& options_;
  std::map<std::string, Counterpart> known_;
  MergeResult result_;
};

}  // namespace

MergeResult MergeCuration(Context& context, const MergeRequest& request) {
  return CurationMerger(context, request).Run();
}

}  // namespace ostraca

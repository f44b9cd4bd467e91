// The part of import.h that checks a bag's tables, before anything is stored.

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <set>
#include <tuple>

#include "base/clock.h"
#include "io/table.h"
#include "service/bag/recognise.h"
#include "service/decisions.h"
#include "service/validation.h"
#include "store/curation/regions.h"

namespace ostraca {
namespace {

void ValidateSigned(const std::string& by, const std::string& at) {
  std::ignore = ValidText("a name", by, kLongestName);
  std::tm time{};
  if (strptime(at.c_str(), "%FT%TZ", &time) == nullptr || UtcText(timegm(&time)) != at)
    Fail(ErrorKind::kBadInput, "\"{:.50}\" is not a time such as 2031-05-04T02:30:00Z", at);
}

// The kind of each thing that a row may name. A region counts as a relief.
class KnownNames {
 public:
  void Add(const std::string& name, Kind kind) {
    if (!kinds_.emplace(name, kind).second) Fail(ErrorKind::kBadInput, "lists {:.200} twice", name);
  }
  Kind Require(const std::string& name) const {
    if (!kinds_.contains(name))
      Fail(ErrorKind::kBadInput, "names {:.200}, which it does not list", name);
    return kinds_.at(name);
  }

 private:
  std::map<std::string, Kind> kinds_;
};

void ValidateDecision(const BagDecision& it, const KnownNames& names) {
  ValidateSigned(it.by, it.at);
  std::ignore = ValidText("a note", it.note, kLongestNote);
  const Kind first = names.Require(it.first);
  const Kind second = names.Require(it.second);
  const bool is_pair =
      it.first != it.second &&
      it.first.starts_with(kRegionPrefix) == it.second.starts_with(kRegionPrefix) &&
      (second == Kind::kDesign ? first != Kind::kRelief : first != Kind::kDesign);
  if (it.ruling == DecisionStatus::kWithdrawn ? it.stands : !is_pair)
    Fail(ErrorKind::kBadInput, "has a decision on {:.200} and {:.200} that cannot be", it.first,
         it.second);
}

void ValidateCatalogue(const CatalogResult& catalogue, const KnownNames& names) {
  if (catalogue.columns.size() > kMaxCatalogColumns)
    Fail(ErrorKind::kBadInput, "is past the limit of {} columns", kMaxCatalogColumns);
  for (const std::string& column : catalogue.columns) {
    if (column.empty() || column == "id" ||
        ValidText("a heading", column, kLongestName) != ColumnKey(column))
      Fail(ErrorKind::kBadInput, "\"{:.200}\" cannot be a column of the catalogue", column);
  }
  for (const auto& [id, fields] : catalogue.rows) {
    names.Require(id);
    for (const auto& [column, value] : fields)
      std::ignore = ValidText("a cell", value, kLongestCell);
  }
}

void Validate(const BagTables& tables) {
  KnownNames names;
  for (const BagObject& it : tables.objects) {
    names.Add(it.id, it.kind);
    ValidateSigned("", it.added_at);
    if (it.fingerprint.size() != 64 ||
        it.fingerprint.find_first_not_of("0123456789abcdef") != std::string::npos)
      Fail(ErrorKind::kBadInput, "{:.200} has no sound fingerprint", it.id);
    // A whole page has a box of two corners.
    if (it.tray && !it.original.empty() && it.tray->outline.size() < (it.tray->page > 0 ? 2U : 3U))
      Fail(ErrorKind::kBadInput, "{:.200} has no outline on its tray", it.id);
  }
  for (const BagSettings& it : tables.settings) {
    names.Require(it.id);
    Validate(it.stated);
  }
  for (const BagRegion& it : tables.regions) {
    names.Add(kRegionPrefix + it.name, Kind::kRelief);
    ValidateSigned(it.by, it.at);
    if (names.Require(it.id) == Kind::kDesign || it.points.empty() == it.vertices.empty() ||
        it.points.empty() == (it.radius > 0))
      Fail(ErrorKind::kBadInput, "the region {:.200} marks nothing", it.name);
  }
  for (const BagDecision& it : tables.decisions) ValidateDecision(it, names);
  for (const BagStroke& it : tables.reconstructions) {
    ValidateSigned(it.by, it.at);
    if (names.Require(it.design) != Kind::kDesign || names.Require(it.id) == Kind::kDesign)
      Fail(ErrorKind::kBadInput, "{:.200} cannot be rebuilt from {:.200}", it.design, it.id);
  }
  ValidateCatalogue(tables.catalogue, names);
}

// A design that was rebuilt from a sherd shows that sherd.
void KeepOutDrawingsOf(const std::set<std::string>& hidden, const BagTables& tables,
                       MergeResult& plan) {
  for (const BagStroke& stroke : tables.reconstructions) {
    if (!hidden.contains(stroke.id)) continue;
    MergedObject& design = *std::ranges::find(plan.objects, stroke.design, &MergedObject::id);
    if (design.outcome == Outcome::kAdded || design.outcome == Outcome::kFailed)
      design = {design.id, Outcome::kHeld, "",
                "was not stored, since it shows a sherd that is on hold or removed here"};
  }
}

std::vector<std::string> ListClashingRegions(const Archive& archive, const MergeRequest& request,
                                             const MergeResult& plan) {
  const auto& [tables, options] = request;
  const std::vector<SavedRegion> stored = ListRegions(archive);
  std::vector<std::string> clashes;
  for (const BagRegion& region : tables.regions) {
    const std::string name = WithPrefix(region.name, options);
    if (!FindRegion(archive, name)) continue;
    const auto object = std::ranges::find(tables.objects, region.id, &BagObject::id);
    const MergedObject& merged =
        plan.objects.at(static_cast<std::size_t>(object - tables.objects.begin()));
    if (merged.outcome == Outcome::kHeld || merged.outcome == Outcome::kNotAScan) continue;
    const std::optional<Record> same = FindSameObject(archive, *object, options);
    if (!same || FindSameRegion(stored, region, same->key, options) == nullptr)
      clashes.push_back(kRegionPrefix + name);
  }
  return clashes;
}

}  // namespace

MergeResult PlanMerge(const Context& context, const MergeRequest& request) {
  const auto& [tables, options] = request;
  Validate(tables);
  MergeResult plan;
  std::set<std::string> hidden;
  for (const BagObject& object : tables.objects) {
    context.task().ThrowIfCancelled();
    const Outcome outcome =
        plan.objects.emplace_back(Recognise(context.archive(), object, object.original, options))
            .outcome;
    if (outcome == Outcome::kHeld ||
        (outcome == Outcome::kNotAScan && WasRemovedHere(context.archive(), object)))
      hidden.insert(object.id);
  }
  KeepOutDrawingsOf(hidden, tables, plan);
  std::vector<std::string> clashes;
  for (std::size_t i = 0; i < plan.objects.size(); ++i) {
    if (plan.objects[i].outcome != Outcome::kFailed) continue;
    const Record foreign = MakeForeignRecord(tables.objects[i], options);
    clashes.push_back(CatalogName(foreign.collection, foreign.id));
  }
  std::ranges::move(ListClashingRegions(context.archive(), request, plan),
                    std::back_inserter(clashes));
  if (clashes.empty()) return plan;
  constexpr std::size_t kMaxNamed = 20;
  const std::size_t unnamed = clashes.size() - std::min(clashes.size(), kMaxNamed);
  clashes.resize(clashes.size() - unnamed);
  Fail(ErrorKind::kConflict,
       "nothing was imported, since these ids stand for something else here: {}{}; {}",
       fmt::join(clashes, ", "), unnamed > 0 ? fmt::format(" and {} more", unnamed) : "",
       Remedy::kImportPrefix);
}

}  // namespace ostraca

#include "service/bag/recognise.h"

#include <algorithm>

#include "indexer/admission.h"
#include "indexer/walk.h"
#include "service/lookup.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

// One that the bag knows only by its fingerprint.
Original OriginalOf(const BagObject& object) { return {.file = {.sha256 = object.fingerprint}}; }

bool IsSamePlace(const std::optional<TrayPlace>& a, const std::optional<TrayPlace>& b) {
  if (a && b && !a->outline.empty() && !b->outline.empty()) return OutlinesCoincide(a, b);
  // One side has drawn an outline around the file's only object, or has kept the outline back.
  const TrayPlace only{.number = 1};
  return a.value_or(only).number == b.value_or(only).number &&
         a.value_or(only).page == b.value_or(only).page;
}

}  // namespace

bool WasRemovedHere(const Archive& archive, const BagObject& object) {
  const Record foreign = MakeForeignRecord(object, {});
  const Original& original = foreign.current.original;
  if (archive.WithContent(foreign.collection, original).empty())
    return WasRemoved(archive, foreign.collection, original);
  return object.tray &&
         std::ranges::any_of(LoadRemovedSherds(archive, original.file), [&](TrayPlace removed) {
           removed.page = object.tray->page;
           return IsSamePlace(removed, object.tray);
         });
}

std::string WithPrefix(const std::string& name, const MergeOptions& options) {
  return ValidId(CompletePrefix(options.prefix) + name);
}

Record MakeForeignRecord(const BagObject& object, const MergeOptions& options) {
  const PrefixedId named =
      SplitPrefix(object.id).value_or(PrefixedId{Collection::kObjects, object.id});
  if ((named.collection == Collection::kDesigns) != (object.kind == Kind::kDesign))
    Fail(ErrorKind::kBadInput, "{:.200} cannot be the id of a {}", object.id, NameOf(object.kind));
  return {.collection = named.collection,
          .id = WithPrefix(named.id, options),
          .current = {.original = OriginalOf(object),
                      .added_as = WithPrefix(object.added_as, options),
                      .added_at = object.added_at,
                      .place = object.tray}};
}

std::optional<Record> FindSameObject(const Archive& archive, const BagObject& object,
                                     const MergeOptions& options) {
  const Record foreign = MakeForeignRecord(object, options);
  for (const Record& record : archive.WithContent(foreign.collection, foreign.current.original)) {
    if (IsSamePlace(record.current.place, object.tray)) return record;
  }
  for (const std::string& id : {foreign.id, MakeForeignRecord(object, {}).id}) {
    std::optional<Record> named = archive.Find(foreign.collection, id, Held::kIncluded);
    const auto is_same = [&](const Version& it) {
      return it.original.Fingerprint() == object.fingerprint && IsSamePlace(it.place, object.tray);
    };
    if (named && std::ranges::any_of(named->earlier, is_same)) return named;
  }
  return std::nullopt;
}

MergedObject Recognise(const Archive& archive, const BagObject& object,
                       const std::string& file_name, const MergeOptions& options) {
  const Record foreign = MakeForeignRecord(object, options);
  MergedObject held{object.id, Outcome::kHeld, "",
                    fmt::format("is on hold, and was not stored; {}", Remedy::kSeeHolds)};
  if (const std::optional<Record> same = FindSameObject(archive, object, options)) {
    if (same->held) return held;
    return {object.id, same->id == foreign.id ? Outcome::kUnchanged : Outcome::kDuplicate,
            CatalogName(same->collection, same->id)};
  }
  if (object.original.empty())
    return {object.id, Outcome::kNotAScan, "", "the bag does not have its original"};
  if (WasRemovedHere(archive, object))
    return {object.id, Outcome::kNotAScan, "",
            "was removed here, and stays so unless its original is added again"};
  Version version = foreign.current;
  version.added_as = foreign.id;
  version.original.file.name = file_name;
  const Objections objections =
      FindObjections(archive, foreign.collection, version,
                     object.tray ? std::vector<Record>()
                                 : FindHeldTwins(archive, foreign.collection, version.original),
                     !options.not_held);
  if (!objections.certain.empty() || IsOnHold(archive, foreign)) return held;
  if (!objections.suspected.empty())
    return {
        object.id, Outcome::kHeld, "",
        fmt::format("was not stored, since it is named like an id on hold; {}", Remedy::kNotHeld)};
  if (archive.Find(foreign.collection, foreign.id, Held::kIncluded))
    return {
        object.id, Outcome::kFailed, "",
        fmt::format("the id {} is taken by another file; {}", foreign.id, Remedy::kImportPrefix)};
  return {object.id, Outcome::kAdded, CatalogName(foreign.collection, foreign.id)};
}

const SavedRegion* FindSameRegion(const std::vector<SavedRegion>& stored, const BagRegion& region,
                                  std::uint64_t object, const MergeOptions& options) {
  const SavedRegion* same = nullptr;
  for (const SavedRegion& it : stored) {
    // Two regions of one bag may have one marking, and must stay two.
    const bool is_same_work = it.name == region.name ||
                              it.name == WithPrefix(region.name, options) ||
                              ((it.name.ends_with(region.name) || region.name.ends_with(it.name)) &&
                               it.by == region.by && it.saved_at == region.at);
    if (is_same_work && it.object == object && it.version == region.fingerprint &&
        it.at == region.points && it.radius == region.radius && it.vertices == region.vertices &&
        (same == nullptr || it.name == region.name))
      same = &it;
  }
  return same;
}

}  // namespace ostraca

#include "indexer/admission.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <opencv2/core.hpp>
#include <utility>

#include "base/error.h"
#include "base/remedy.h"
#include "indexer/scan_options.h"

namespace ostraca {
namespace {

[[noreturn]] void FailIdTaken(const std::string& id) {
  Fail(ErrorKind::kConflict, "the id {} is taken by another file; {}", id,
       Remedy::kPrefixOrReplace);
}

// Whether a sherd of an unfinished copy may be part of one in the whole file: their centres are
// less than half the latter's diagonal apart.
bool IsPartOf(const std::optional<TrayPlace>& part, const std::optional<TrayPlace>& whole) {
  if (!part || !whole) return true;
  if (part->page != whole->page) return false;
  const auto corner = [](const TrayPlace& place, std::size_t which) {
    return cv::Vec3d(OutlineBounds(place).at(which).data());
  };
  const cv::Vec3d twice_offset =
      corner(*part, 0) + corner(*part, 1) - corner(*whole, 0) - corner(*whole, 1);
  return cv::norm(twice_offset) < cv::norm(corner(*whole, 1) - corner(*whole, 0));
}

// Classifies a file that no hold applies to. `same_bytes` are the records with the same content.
Admission CompareWithStored(const ArchiveView& view, const Version& version,
                            const std::vector<Record>& same_bytes, bool replace) {
  std::vector<Record> same_name = same_bytes;
  std::erase_if(same_name, [&](const Record& record) {
    return record.current.added_as != version.added_as && record.id != version.added_as;
  });
  if (same_name.empty()) {
    if (std::vector<Record> owners = view.FindAddedAs(version.added_as); !owners.empty()) {
      if (!replace && same_bytes.empty()) FailIdTaken(version.added_as);
      if (replace) return {Outcome::kReplaced, owners};
    }
    if (same_bytes.empty()) return {Outcome::kAdded};
  }
  const std::vector<Record>& same = same_name.empty() ? same_bytes : same_name;
  if (!AgreesWithRecord(version.settings, same.front())) {
    Fail(ErrorKind::kConflict, "is stored as {} with other options; {}", same.front().id,
         Remedy::kSetOptions);
  }
  return {same_name.empty() ? Outcome::kDuplicate : Outcome::kUnchanged, same};
}

}  // namespace

bool OutlinesCoincide(const std::optional<TrayPlace>& a, const std::optional<TrayPlace>& b) {
  if (!a || !b || a->page != b->page) return false;
  const auto box = [](const TrayPlace& place) {
    const auto [low, high] = OutlineBounds(place);
    return cv::Matx23d(low[0], low[1], low[2], high[0], high[1], high[2]);
  };
  return cv::norm(box(*a) - box(*b)) < 0.2 * cv::norm(box(*a).row(1) - box(*a).row(0));
}

std::optional<Record> ArchiveView::Find(const std::string& id) const {
  const auto found = std::ranges::find(dry_run_records, id, &Record::id);
  return found != dry_run_records.end() ? *found : archive->Find(collection, id, Held::kIncluded);
}

std::vector<Record> ArchiveView::WithContent(const Original& original) const {
  std::vector<Record> records = archive->WithContent(collection, original);
  std::ranges::copy_if(dry_run_records, std::back_inserter(records), [&](const Record& record) {
    return record.current.original.Fingerprint() == original.Fingerprint();
  });
  return records;
}

std::vector<Record> ArchiveView::FindAddedAs(const std::string& id) const {
  if (const std::optional<Record> record = Find(id)) return {*record};
  std::vector<Record> records = archive->List(collection, id + "-", Held::kIncluded);
  records.insert(records.end(), dry_run_records.begin(), dry_run_records.end());
  std::erase_if(records, [&](const Record& record) { return record.current.added_as != id; });
  // Some of the tray's sherds may have been renamed since.
  for (const Record& numbered : std::vector(records)) {
    for (const Record& sibling : archive->FromSameFile(numbered, Held::kIncluded)) {
      if (std::ranges::count(records, sibling.key, &Record::key) == 0) records.push_back(sibling);
    }
  }
  return records;
}

Admission CheckConflicts(const ArchiveView& view, const Version& version,
                         const IngestOptions& options) {
  std::vector<Record> same_bytes = view.WithContent(version.original);
  std::erase_if(same_bytes, std::mem_fn(&Record::held));
  // A stored tray may be added again, even if one of its sherds is on hold.
  std::vector<Record> related;
  if (same_bytes.empty()) related = FindHeldTwins(*view.archive, view.collection, version.original);
  const std::vector<Record> owners = view.FindAddedAs(version.added_as);
  if (same_bytes.empty()) std::ranges::copy_if(owners, std::back_inserter(related), &Record::held);
  Objections objections = FindObjections(*view.archive, view.collection, version, related,
                                         !options.not_held && same_bytes.empty());
  if (!objections.certain.empty() || !objections.suspected.empty() ||
      view.dry_run_refused.contains(version.original.Fingerprint()))
    return {Outcome::kHeld, {}, std::move(objections)};
  Admission admission = CompareWithStored(view, version, same_bytes, options.replace);
  if (admission.outcome == Outcome::kReplaced && std::ranges::any_of(owners, &Record::held))
    return {Outcome::kHeld};
  return admission;
}

std::vector<TrayPlace> DropRemovedSherds(const Archive& archive,
                                         const std::vector<Record>& replaced,
                                         std::vector<Features>& extracted) {
  std::vector<TrayPlace> dropped;
  for (const Record& record : replaced) {
    for (const TrayPlace& removed : LoadRemovedSherds(archive, record.current.original.file)) {
      const auto is_same = [&](Features& it) {
        return OutlinesCoincide(removed, it.extracted.place);
      };
      if (std::erase_if(extracted, is_same) > 0) dropped.push_back(removed);
    }
  }
  return dropped;
}

std::vector<RecordWrite> PrepareRecordWrites(const ArchiveView& view, const Version& version,
                                             const std::vector<Record>& replaced,
                                             std::vector<Features> extracted, bool completes) {
  std::vector<Record> unmatched = replaced;
  int last_number = 0;
  for (const Record& record : replaced)
    last_number = std::max(last_number, record.current.place.value_or(TrayPlace()).number);
  const bool is_single_object = extracted.size() == 1 && replaced.size() <= 1;
  std::vector<RecordWrite> writes;
  for (Features& features : extracted) {
    std::optional<TrayPlace> place = features.extracted.place;
    const auto previous = std::ranges::find_if(unmatched, [&](const Record& record) {
      return is_single_object || OutlinesCoincide(record.current.place, place) ||
             (completes && IsPartOf(record.current.place, place));
    });
    Record record{.collection = view.collection, .id = version.added_as};
    if (previous != unmatched.end()) {
      record = *previous;
      unmatched.erase(previous);
      record.earlier.push_back(record.current);
    }
    if (record.current.place) {
      if (place) place->number = record.current.place->number;
    } else if (!is_single_object) {
      ++last_number;
      if (place) place->number = last_number;
      record.id += fmt::format("-{}", last_number);
      if (view.Find(record.id)) FailIdTaken(record.id);
    }
    record.current = version;
    record.current.place = place;
    record.findings = features.extracted.findings;
    record.held = IsOnHold(*view.archive, record);
    writes.push_back({record, std::move(features)});
  }
  if (!replaced.empty() && unmatched.size() == replaced.size()) {
    Fail(ErrorKind::kConflict,
         "has no sherd where {} has one, so it cannot be a new version of it; {}", version.added_as,
         Remedy::kPrefix);
  }
  for (Record& leftover : unmatched) {
    leftover.current.source_changed = true;
    if (completes) writes.push_back({leftover});
  }
  return writes;
}

Admission CheckSherdHolds(const Archive& archive, const std::vector<RecordWrite>& writes,
                          Admission admission) {
  Objections objections;
  for (const auto& [record, features] : writes) {
    if (record.held || record.key != 0 || !record.current.place) continue;
    Version version = record.current;
    version.added_as = record.id;
    objections.suspected.merge(
        FindObjections(archive, record.collection, version, {}, true).suspected);
  }
  return objections.suspected.empty() ? std::move(admission)
                                      : Admission{Outcome::kHeld, {}, objections};
}

}  // namespace ostraca

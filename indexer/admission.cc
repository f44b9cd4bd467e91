#include "indexer/admission.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <opencv2/core.hpp>
#include <utility>

#include "base/error.h"
#include "store/curation/holds.h"

namespace ostraca {
namespace {

[[noreturn]] void FailTaken(const std::string& id) {
  Fail(
      ErrorKind::kConflict,
      "the id {} is taken by another file; use --prefix to add this one beside it, or --replace to "
      "store it as a new version",
      id);
}

// Whether two outlines coincide, to a fifth of their size.
bool IsSamePlace(const std::optional<TrayPlace>& a, const std::optional<TrayPlace>& b) {
  if (!a || !b) return false;
  const auto box = [](const TrayPlace& place) {
    const auto [low, high] = BoxOf(place);
    return cv::Matx23d(low[0], low[1], low[2], high[0], high[1], high[2]);
  };
  return cv::norm(box(*a) - box(*b)) < 0.2 * cv::norm(box(*a).row(1) - box(*a).row(0));
}

// Whether a sherd of an unfinished copy may be part of one in the whole file.
bool IsPartOf(const std::optional<TrayPlace>& part, const std::optional<TrayPlace>& whole) {
  if (!part || !whole) return true;
  const auto corner = [](const TrayPlace& place, std::size_t which) {
    return cv::Vec3d(BoxOf(place).at(which).data());
  };
  const cv::Vec3d twice_apart =
      corner(*part, 0) + corner(*part, 1) - corner(*whole, 0) - corner(*whole, 1);
  return cv::norm(twice_apart) < cv::norm(corner(*whole, 1) - corner(*whole, 0));
}

}  // namespace

bool SaysNothingNew(const ScanOptions& stated, const Record& record) {
  const ScanMetadata& found = record.findings;
  const auto agrees = [&]<class T>(std::optional<T> ScanOptions::* member, std::optional<T> used) {
    const std::optional<T>& value = stated.*member;
    return !value || value == used || value == record.current.settings.*member ||
           value == record.current.added_with.*member;
  };
  return agrees(&ScanOptions::units, found.units) && agrees(&ScanOptions::face, {Face::kAuto}) &&
         agrees(&ScanOptions::kind, {found.kind}) &&
         agrees(&ScanOptions::mm_per_px, found.mm_per_px) &&
         agrees(&ScanOptions::mm_per_level, {}) && agrees(&ScanOptions::polarity, found.polarity) &&
         agrees(&ScanOptions::approximate_scale, {found.approximate_scale});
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

std::vector<Record> ArchiveView::Under(const std::string& id) const {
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

namespace {

// For a file that no hold keeps out. `same_bytes` are the records that have its bytes.
Admission CompareWithStored(const ArchiveView& holdings, const Version& version,
                            const std::vector<Record>& same_bytes, bool replace) {
  std::vector<Record> same_name = same_bytes;
  std::erase_if(same_name, [&](const Record& record) {
    return record.current.added_as != version.added_as && record.id != version.added_as;
  });
  if (same_name.empty()) {
    if (std::vector<Record> holders = holdings.Under(version.added_as); !holders.empty()) {
      if (!replace && same_bytes.empty()) FailTaken(version.added_as);
      if (replace) return {Outcome::kReplaced, holders};
    }
    if (same_bytes.empty()) return {Outcome::kAdded};
  }
  const std::vector<Record>& same = same_name.empty() ? same_bytes : same_name;
  if (!SaysNothingNew(version.settings, same.front())) {
    Fail(ErrorKind::kConflict, "is stored as {} with other options; change them with `ostraca set`",
         same.front().id);
  }
  return {same_name.empty() ? Outcome::kDuplicate : Outcome::kUnchanged, same};
}

}  // namespace

Admission CheckConflicts(const ArchiveView& holdings, const Version& version,
                         const IngestOptions& options) {
  std::vector<Record> same_bytes = holdings.WithContent(version.original);
  std::erase_if(same_bytes, std::mem_fn(&Record::held));
  // A tray that is stored may be named again, though one of its sherds is on hold.
  std::vector<Record> related;
  if (same_bytes.empty())
    related = FindHeldTwins(*holdings.archive, holdings.collection, version.original);
  const std::vector<Record> holders = holdings.Under(version.added_as);
  if (same_bytes.empty()) std::ranges::copy_if(holders, std::back_inserter(related), &Record::held);
  Objections objections = FindObjections(*holdings.archive, holdings.collection, version, related,
                                         !options.not_held && same_bytes.empty());
  if (!objections.certain.empty() || !objections.suspected.empty() ||
      holdings.pretended_refused.contains(version.original.Fingerprint()))
    return {Outcome::kHeld, {}, std::move(objections)};
  Admission admission = CompareWithStored(holdings, version, same_bytes, options.replace);
  if (admission.outcome == Outcome::kReplaced && std::ranges::any_of(holders, &Record::held))
    return {Outcome::kHeld};
  return admission;
}

std::vector<TrayPlace> LeaveOutRemoved(const Archive& archive, const std::vector<Record>& replaced,
                                       std::vector<Features>& parts) {
  std::vector<TrayPlace> left_out;
  for (const Record& record : replaced) {
    for (const TrayPlace& removed : RemovedFrom(archive, record.current.original.file)) {
      const auto is_there = [&](const Features& it) { return IsSamePlace(removed, it.part.place); };
      if (std::erase_if(parts, is_there) > 0) left_out.push_back(removed);
    }
  }
  return left_out;
}

std::vector<RecordWrite> EntriesFor(const ArchiveView& holdings, const Version& version,
                                    const std::vector<Record>& replaced,
                                    std::vector<Features> parts, bool completes) {
  std::vector<Record> unclaimed = replaced;
  int last_number = 0;
  for (const Record& record : replaced) {
    last_number = std::max(last_number, record.current.place.value_or(TrayPlace()).number);
  }
  const bool is_one = parts.size() == 1 && replaced.size() <= 1;
  std::vector<RecordWrite> entries;
  for (Features& features : parts) {
    std::optional<TrayPlace> place = features.part.place;
    const auto before = std::ranges::find_if(unclaimed, [&](const Record& record) {
      return is_one || IsSamePlace(record.current.place, place) ||
             (completes && IsPartOf(record.current.place, place));
    });
    Record record{.collection = holdings.collection, .id = version.added_as};
    if (before != unclaimed.end()) {
      record = *before;
      unclaimed.erase(before);
      record.earlier.push_back(record.current);
    }
    if (record.current.place) {
      if (place) place->number = record.current.place->number;
    } else if (!is_one) {
      ++last_number;
      if (place) place->number = last_number;
      record.id += fmt::format("-{}", last_number);
      if (holdings.Find(record.id)) FailTaken(record.id);
    }
    record.current = version;
    record.current.place = place;
    record.findings = features.part.findings;
    record.held = IsOnHold(*holdings.archive, record);
    entries.push_back({record, std::move(features)});
  }
  if (!replaced.empty() && std::ranges::all_of(entries, [](const RecordWrite& entry) {
        return entry.record.earlier.empty();
      })) {
    Fail(ErrorKind::kConflict,
         "has no sherd where {} has one, so it cannot be a new version of it; add it with --prefix",
         version.added_as);
  }
  for (Record& leftover : unclaimed) {
    leftover.current.source_changed = true;
    if (completes) entries.push_back({leftover});
  }
  return entries;
}

Admission AdmitSherds(const Archive& archive, const std::vector<RecordWrite>& entries,
                      Admission admission) {
  Objections objections;
  for (const auto& [record, features] : entries) {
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

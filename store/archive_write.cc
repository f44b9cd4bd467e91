// The members of Archive that store and remove records, in the order that its invariants require.

#include <utility>

#include "base/error.h"
#include "store/archive.h"
#include "store/curation/catalog.h"
#include "store/disk/keys.h"
#include "store/live_bits.h"

namespace ostraca {
namespace {

void EraseSecondaryKeys(const Record& record, WriteBatch& edits) {
  for (const std::string& key : keys::SecondaryKeys(record)) edits.push_back(keys::Erase(key));
}

// Queues the record for the next reindex's report, and for its search for matches.
void MarkAsNew(const Record& record, const std::optional<Record>& before, WriteBatch& edits) {
  if (!before || before->earlier.size() != record.earlier.size())
    edits.push_back(keys::Put(keys::Numbered(keys::kNew, record.key)));
  if (!before || ExtractionDigest(*before) != ExtractionDigest(record))
    edits.push_back(keys::Put(keys::Numbered(keys::kUnmatched, record.key)));
}

}  // namespace

void Archive::KeepOriginal(const Original& original, const SourceFile& source) {
  originals_.Put(original.file.sha256, source.bytes);
  for (std::size_t i = 0; i < source.companions.size(); ++i)
    originals_.Put(original.companions.at(i).sha256, source.companions[i].bytes);
}

std::vector<Record> Archive::Store(const std::vector<RecordWrite>& entries, WriteBatch edits) {
  const auto lock = LockForWrite();
  std::uint64_t counter = Counter();
  std::vector<Record> stored;
  for (const auto& [given, features] : entries) {
    Record& record = stored.emplace_back(given);
    const std::optional<Record> holder = Find(record.collection, record.id, Held::kIncluded);
    if (holder && holder->key != record.key)
      Fail(ErrorKind::kConflict, "the id {} is taken", record.id);
    std::optional<Record> before;
    if (record.key == 0) {
      record.key = ++counter;
    } else {
      before = Get(record.key);
      EraseSecondaryKeys(*before, edits);
    }
    if (!before || before->id != record.id) JoinWaitingRow(*this, record, edits);
    if (features) record.findings = features->extracted.findings;
    if (features || record.held) {
      if (before) features_.Erase(before->serial, edits);
      record.serial = ++counter;
      record.stamp = record.held ? "" : Stamp(record.findings.kind);
      if (!record.held) FeatureStore::Put(*features, record.serial, edits);
      MarkAsNew(record, before, edits);
    }
    edits.push_back(keys::Put(keys::Numbered(keys::kRecord, record.key), Encode(record)));
    const std::string missing = keys::Numbered(keys::kMissing, record.key);
    if (before || record.current.source_missing)
      edits.push_back(record.current.source_missing ? keys::Put(missing) : keys::Erase(missing));
    for (const std::string& key : keys::SecondaryKeys(record))
      edits.push_back(keys::Put(key, keys::Number(record.key)));
  }
  edits.push_back(keys::Put(keys::kCounter, keys::Number(counter)));
  UpdateLiveBits(database_, edits);
  database_.Commit(edits);
  return stored;
}

std::vector<StoredFile> Archive::Remove(const std::vector<Record>& records, WriteBatch edits) {
  const auto lock = LockForWrite();
  std::vector<StoredFile> files;
  for (const Record& record : records) {
    for (const std::string_view prefix :
         {keys::kRecord, keys::kNew, keys::kUnmatched, keys::kMissing})
      edits.push_back(keys::Erase(keys::Numbered(prefix, record.key)));
    EraseSecondaryKeys(record, edits);
    features_.Erase(record.serial, edits);
    for (const StoredFile& file : keys::FilesOf(record)) {
      edits.push_back(keys::Put(std::string(keys::kPurge) + file.sha256));
      files.push_back(file);
    }
  }
  UpdateLiveBits(database_, edits);
  database_.Commit(edits);
  std::set<std::string> deleted = DeleteMarkedOriginals();
  std::erase_if(files, [&](const StoredFile& file) { return deleted.erase(file.sha256) == 0; });
  return files;
}

std::set<std::string> Archive::DeleteMarkedOriginals() {
  std::set<std::string> deleted;
  WriteBatch edits;
  for (const std::string& mark : database_.Keys(ColumnFamily::kRecords, keys::kPurge)) {
    const std::string sha256 = mark.substr(keys::kPurge.size());
    if (!NeedsFile(sha256)) {
      originals_.Remove(sha256);
      deleted.insert(sha256);
      edits.push_back(keys::Erase(std::string(keys::kWithheld) + sha256));
    }
    edits.push_back(keys::Erase(mark));
  }
  database_.Commit(edits);
  return deleted;
}

}  // namespace ostraca

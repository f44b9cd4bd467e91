#include "store/archive.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "features/segmentation/weights.h"
#include "io/format.h"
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

// Upgrades an archive of any earlier format, for a writer; a reader can use it as it is. If it is
// interrupted, the next writer repeats it.
void Upgrade(ArchiveFolder& folder, Database& database) {
  if (folder.format() == kArchiveFormat) return;
  // Format 3 only adds keys. In format 2 an archive got its identity from its first writer.
  if (!database.Get(keys::kIdentity)) database.Commit({keys::Put(keys::kIdentity, RandomToken())});
  folder.SetFormat(kArchiveFormat);
}

Database::Mode ToDatabaseMode(Archive::Access access) {
  using enum Database::Mode;
  return std::array{kRead, kWrite, kReadRecords}.at(static_cast<std::size_t>(access));
}

}  // namespace

Archive::Shared::Shared(const ArchiveFolder& folder, Access access, const TaskContext& task)
    : process_lock(access == Access::kWrite ? folder.Lock(task) : nullptr),
      database(folder.Records(), ToDatabaseMode(access)),
      shipped_weights_id(WeightsId(ReadFile(DataFile(kShippedWeights), kMagicBytes))) {}

Archive::Archive(const std::filesystem::path& root, Access access, const TaskContext& task)
    : Archive(ArchiveFolder(root), access, task) {
  // The writer that was waited for may have been of a newer version.
  if (access == Access::kWrite) folder_ = ArchiveFolder(root);
  if (access == Access::kWrite && database_.CanWrite()) Recover();
}

Archive::Archive(ArchiveFolder folder, Access access, const TaskContext& task)
    : folder_(std::move(folder)),
      shared_(std::make_shared<Shared>(folder_, access, task)),
      database_(shared_->database),
      originals_(folder_.Originals(), folder_.Scratch()) {
  weights_id_ = Latest().weights_id_;
}

void Archive::Recover() {
  const auto lock = LockForWrite();

  std::filesystem::remove(folder_.Scratch());
  if (const FairSemaphore::Slot slot = indexing().TryTake())
    std::filesystem::remove(folder_.IndexScratch());
  Upgrade(folder_, database_);
  DeleteMarkedOriginals();
}

Archive Archive::WithDatabase(const Database& database) const {
  Archive copy = Redacted(false);
  copy.database_ = database;
  copy.features_ = FeatureStore(database);
  copy.weights_id_ = database.Get(keys::kWeightsId).value_or(shared_->shipped_weights_id);
  return copy;
}

Archive Archive::Snapshot() const { return WithDatabase(shared_->database.Snapshot()); }

Archive Archive::Latest() const { return WithDatabase(shared_->database); }

Archive Archive::Redacted(bool is_redacted) const {
  Archive copy = *this;
  copy.is_redacted_ = is_redacted;
  return copy;
}

std::unique_lock<std::recursive_mutex> Archive::LockForWrite() const {
  return std::unique_lock(shared_->write_mutex);
}

std::optional<Record> Archive::Find(Collection collection, const std::string& id, Held held) const {
  const auto key = database_.Get(keys::Ids(collection) + NormalText(id));
  return key ? Find(keys::ToNumber(*key), held) : std::nullopt;
}

std::optional<Record> Archive::Find(std::uint64_t key, Held held) const {
  const auto stored = database_.Get(keys::Numbered(keys::kRecord, key));
  if (!stored) return std::nullopt;
  Record record = DecodeRecord(*stored);
  if (record.held && held == Held::kHidden) return std::nullopt;
  if (is_redacted_) Redact(record);
  return record;
}

Record Archive::Get(std::uint64_t key) const {
  std::optional<Record> record = Find(key, Held::kIncluded);
  if (!record) Fail(ErrorKind::kStorage, "the archive has no record with key {}", key);
  return std::move(*record);
}

std::vector<NameEntry> Archive::Ids(Collection collection, const std::string& prefix,
                                    Held held) const {
  std::vector<std::uint64_t> hidden;
  if (held == Held::kHidden) hidden = keys::NumbersAfter(database_, keys::kHeld);
  std::vector<NameEntry> listed;
  const auto visit = [&](std::string_view rest, std::string_view number) {
    const std::uint64_t key = keys::ToNumber(number);
    if (!std::ranges::binary_search(hidden, key))
      listed.push_back({prefix + std::string(rest), key});
  };
  database_.ForEach(ColumnFamily::kRecords, keys::Ids(collection) + prefix, visit);
  std::ranges::sort(listed, NaturalLess, &NameEntry::id);
  return listed;
}

std::vector<Record> Archive::List(Collection collection, const std::string& prefix,
                                  Held held) const {
  std::vector<Record> records;
  for (const NameEntry& listed : Ids(collection, prefix, held)) {
    if (auto record = Find(listed.key, held)) records.push_back(std::move(*record));
  }
  return records;
}

std::vector<std::uint64_t> Archive::ListKeys(Collection collection) const {
  std::vector<std::uint64_t> found;
  for (const NameEntry& listed : Ids(collection)) found.push_back(listed.key);
  return found;
}

std::vector<std::uint64_t> Archive::ListKeysFrom(std::uint64_t first, std::size_t max_count) const {
  std::vector<std::uint64_t> found;
  const auto visit = [&](std::string_view key, std::string_view /*record*/) {
    found.push_back(keys::ToNumber(key));
    return found.size() < max_count;
  };
  database_.ForEachWhile(ColumnFamily::kRecords, keys::kRecord, keys::Number(first), visit);
  return found;
}

std::vector<Record> Archive::WithContent(Collection collection, const Original& original) const {
  std::vector<Record> records;
  for (const std::uint64_t key :
       keys::NumbersAfter(database_, keys::WithContent(collection, original))) {
    if (auto record = Find(key, Held::kIncluded)) records.push_back(std::move(*record));
  }
  return records;
}

std::vector<Record> Archive::FromSameFile(const Record& record, Held held) const {
  std::vector<Record> records = WithContent(record.collection, record.current.original);
  std::erase_if(records, [&](const Record& other) {
    return other.current.added_as != record.current.added_as ||
           (other.held && held == Held::kHidden);
  });
  return records;
}

NamedBytes Archive::WeightsFile() const {
  if (const auto own = database_.Get(keys::kWeightsFile))
    return {"the archive's weights", ToBytes(*own)};
  return {DataFile(kShippedWeights), ReadFile(DataFile(kShippedWeights))};
}

bool Archive::HasOwnWeights() const { return database_.Get(keys::kWeightsId).has_value(); }

std::string Archive::Stamp(Kind kind) const { return FormatFeatureVersion(kind, weights_id_); }

void Archive::SetWeights(const std::optional<Bytes>& file) {
  WriteBatch edits{keys::Erase(keys::kWeightsId), keys::Erase(keys::kWeightsFile)};
  if (file) {
    edits[0].value = WeightsId(*file);
    edits[1].value = AsText(*file);
  }
  database_.Commit(edits);
  weights_id_ = edits[0].value.value_or(shared_->shipped_weights_id);
}

std::uint64_t Archive::Counter() const { return keys::NumberAt(database_, keys::kCounter); }

std::string Archive::VisibilityEpoch() const {
  return database_.Get(keys::kVisibilityEpoch).value_or("");
}

std::vector<std::string> Archive::ListStamps(Kind kind) const {
  std::vector<std::string> stamps;
  const auto take_one = [&](std::string_view rest, std::string_view /*key*/) {
    stamps.emplace_back(rest.substr(0, rest.find('/')));
    return false;
  };
  // The keys of one stamp are contiguous, so read one key and then seek past the rest.
  for (std::size_t known = 0; known == stamps.size(); ++known) {
    const std::string from = stamps.empty() ? "" : stamps.back() + "/~";
    database_.ForEachWhile(ColumnFamily::kRecords, keys::SearchablePrefix(kind), from, take_one);
  }
  return stamps;
}

std::vector<std::string> Archive::ListLivePrefixes(Kind kind, Artefact artefact) const {
  std::vector<std::string> prefixes;
  for (const std::string& stamp : ListStamps(kind)) {
    if (AgreeOn(artefact, stamp, Stamp(kind)))
      prefixes.push_back(keys::SearchablePrefix(kind, stamp));
  }
  return prefixes;
}

SerialSet Archive::LiveSerials(Kind kind, Artefact artefact) const {
  SerialSet serials;
  for (const std::string& prefix : ListLivePrefixes(kind, artefact))
    LoadLiveBits(database_, prefix, serials);
  return serials;
}

std::vector<LiveObject> Archive::FindLive(Kind kind, Artefact artefact,
                                          const std::vector<std::uint64_t>& serials) const {
  const std::vector<std::string> prefixes = ListLivePrefixes(kind, artefact);
  std::vector<LiveObject> found;
  for (const std::uint64_t serial : serials) {
    std::uint64_t key = 0;
    for (const std::string& prefix : prefixes) {
      if (key == 0) key = keys::NumberAt(database_, keys::Numbered(prefix, serial));
    }
    if (key == 0) Fail(ErrorKind::kStorage, "the archive lacks a key; run `ostraca reindex --all`");
    found.push_back({serial, key});
  }
  return found;
}

std::vector<LiveObject> Archive::ListLive(Kind kind, Artefact artefact, std::uint64_t after,
                                          std::size_t max_count) const {
  std::vector<LiveObject> found;
  for (const std::string& prefix : ListLivePrefixes(kind, artefact)) {
    const std::size_t before = found.size();
    const auto visit = [&](std::string_view serial, std::string_view key) {
      found.push_back({keys::ToNumber(serial), keys::ToNumber(key)});
      return found.size() - before < max_count;
    };
    database_.ForEachWhile(ColumnFamily::kRecords, prefix, keys::Number(after + 1), visit);
    std::ranges::inplace_merge(found, found.begin() + static_cast<std::ptrdiff_t>(before), {},
                               &LiveObject::serial);
  }
  found.resize(std::min(found.size(), max_count));
  return found;
}

std::vector<std::uint64_t> Archive::ListKeysOfKind(Kind kind) const {
  std::vector<std::uint64_t> found;
  database_.ForEach(ColumnFamily::kRecords, keys::SearchablePrefix(kind),
                    [&](auto /*rest*/, auto key) { found.push_back(keys::ToNumber(key)); });
  return found;
}

std::vector<std::uint64_t> Archive::StaleKeys(Kind kind, std::optional<Artefact> artefact) const {
  std::vector<std::uint64_t> stale;
  for (const std::string& stamp : ListStamps(kind)) {
    if (artefact ? AgreeOn(*artefact, stamp, Stamp(kind)) : stamp == Stamp(kind)) continue;
    database_.ForEach(ColumnFamily::kRecords, keys::SearchablePrefix(kind, stamp),
                      [&](auto /*serial*/, auto key) { stale.push_back(keys::ToNumber(key)); });
  }
  return stale;
}

std::vector<std::uint64_t> Archive::MissingKeys() const {
  return keys::NumbersAfter(database_, keys::kMissing);
}

bool Archive::NeedsFile(const std::string& sha256) const {
  return !keys::NumbersAfter(database_, keys::UsersOf(sha256)).empty();
}

Bytes Archive::ReadStored(const StoredFile& file) const {
  std::optional<Bytes> bytes = originals_.Get(file.sha256);
  if (!bytes) {
    Fail(ErrorKind::kStorage,
         "the archive's copy of {} ({}) is damaged or gone; add the same file again to mend it",
         file.name, PathOf(file).string());
  }
  return std::move(*bytes);
}

SourceFile Archive::ReadOriginal(const Original& original) const {
  SourceFile source{original.file.name, ReadStored(original.file)};
  for (const StoredFile& file : original.companions) {
    if (!file.optional) source.companions.push_back({file.name, ReadStored(file)});
  }
  return source;
}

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

std::filesystem::path Archive::PathOf(const StoredFile& file) const {
  return originals_.PathOf(file.sha256);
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

#include "store/archive.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "features/segmentation/weights.h"
#include "io/format.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

// Upgrades an archive of any earlier format, for a writer; a reader can use it as it is. If it is
// interrupted, the next writer repeats it.
void Upgrade(ArchiveFolder& folder, Database& database) {
  if (folder.format() == kArchiveFormat) return;
  // Format 3 needs nothing converted. In format 2 an archive got its identity from its first
  // writer.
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

std::filesystem::path Archive::PathOf(const StoredFile& file) const {
  return originals_.PathOf(file.sha256);
}

}  // namespace ostraca

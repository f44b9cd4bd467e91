#include "store/archive.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "features/pattern/weights.h"
#include "features/read/format.h"
#include "store/encoding.h"
#include "store/keys.h"

namespace ostraca {
namespace {

std::vector<std::uint64_t> KeysUnder(const Database& database, const std::string& prefix) {
  std::vector<std::uint64_t> found;
  database.Scan(prefix, [&](std::string_view /*rest*/, std::string_view key) {
    found.push_back(keys::ToNumber(key));
    return true;
  });
  return found;
}

std::string WeightsIdOf(const Database& database) {
  const std::optional<std::string> own = database.Get(Family::kRecords, keys::kWeightsId);
  return own ? *own : WeightsId(ReadFile(DataFile(kShippedWeights), kOpeningBytes));
}

void EraseLeads(const Record& record, std::vector<Edit>& edits) {
  for (std::string& key : keys::LeadingTo(record))
    edits.push_back({Family::kRecords, std::move(key)});
}

}  // namespace

Archive::Archive(const std::filesystem::path& root, Access access, const Job& job)
    : folder_(root),
      lock_(access == Access::kWrite ? folder_.Lock(job) : nullptr),
      database_(folder_.Records(), lock_ ? Database::Mode::kWrite : Database::Mode::kRead),
      originals_(folder_.Originals(), folder_.Scratch()),
      weights_id_(WeightsIdOf(database_)) {
  if (!lock_) return;
  std::filesystem::remove(folder_.Scratch());
  Purge();
}

std::optional<Record> Archive::Find(Collection collection, const std::string& id) const {
  const auto key = database_.Get(Family::kRecords, keys::Ids(collection) + NormalText(id));
  if (!key) return std::nullopt;
  return Get(keys::ToNumber(*key));
}

Record Archive::Get(std::uint64_t key) const {
  const std::optional<std::string> stored = database_.Get(Family::kRecords, keys::OfRecord(key));
  if (!stored) Fail(ErrorKind::kStorage, "the archive has no record with key {}", key);
  return DecodeRecord(*stored);
}

std::vector<Record> Archive::List(Collection collection, const std::string& prefix) const {
  std::vector<Record> records;
  for (const std::uint64_t key : KeysUnder(database_, keys::Ids(collection) + prefix)) {
    records.push_back(Get(key));
  }
  std::ranges::sort(records, NaturalLess, &Record::id);
  return records;
}

std::vector<Record> Archive::WithContent(Collection collection, const Original& original) const {
  std::vector<Record> records;
  for (const std::uint64_t key : KeysUnder(database_, keys::WithContent(collection, original))) {
    records.push_back(Get(key));
  }
  return records;
}

std::vector<Record> Archive::FromSameFile(const Record& record) const {
  std::vector<Record> records = WithContent(record.collection, record.current.original);
  std::erase_if(records, [&](const Record& other) {
    return other.current.added_as != record.current.added_as;
  });
  return records;
}

NamedBytes Archive::WeightsFile() const {
  if (const auto own = database_.Get(Family::kRecords, keys::kWeightsFile))
    return {"the archive's weights", ToBytes(*own)};
  return {DataFile(kShippedWeights), ReadFile(DataFile(kShippedWeights))};
}

bool Archive::HasOwnWeights() const {
  return database_.Get(Family::kRecords, keys::kWeightsId).has_value();
}

std::string Archive::Stamp(Kind kind) const {
  return std::string(kFeatureStamp) + (kind == Kind::kSherd ? "+" + weights_id_ : "");
}

void Archive::SetWeights(const std::optional<Bytes>& file) {
  std::vector<Edit> edits{{Family::kRecords, std::string(keys::kWeightsId)},
                          {Family::kRecords, std::string(keys::kWeightsFile)}};
  if (file) {
    edits[0].value = WeightsId(*file);
    edits[1].value = AsText(*file);
  }
  database_.Commit(edits);
  weights_id_ = WeightsIdOf(database_);
}

std::uint64_t Archive::Counter() const {
  return keys::ToNumber(database_.Get(Family::kRecords, keys::kCounter).value_or("0"));
}

std::vector<Searchable> Archive::Searchables(Kind kind, std::uint64_t after,
                                             std::size_t at_most) const {
  std::vector<Searchable> found;
  const auto visit = [&](std::string_view serial, std::string_view key) {
    found.push_back({keys::ToNumber(serial), keys::ToNumber(key)});
    return found.size() < at_most;
  };
  database_.Scan(keys::Searchable(kind, Stamp(kind)), visit, keys::Number(after + 1));
  return found;
}

std::optional<Searchable> Archive::FindSearchable(Kind kind, std::uint64_t serial) const {
  const auto key =
      database_.Get(Family::kRecords, keys::Searchable(kind, Stamp(kind)) + keys::Number(serial));
  if (!key) return std::nullopt;
  return Searchable{serial, keys::ToNumber(*key)};
}

std::size_t Archive::CountStale(Kind kind) const {
  // The fresh ones lie together, so the others are counted up to them and then from beyond them.
  const std::string fresh = fmt::format("{}/", Stamp(kind));
  std::size_t stale = 0;
  const auto count_before = [&](std::string_view rest, std::string_view /*key*/) {
    return rest < fresh && ++stale > 0;
  };
  database_.Scan(keys::Searchable(kind), count_before);
  database_.Scan(keys::Searchable(kind), [&](auto, auto) { return ++stale > 0; }, fresh + "~");
  return stale;
}

SourceFile Archive::ReadOriginal(const Original& original) const {
  const auto read = [&](const StoredFile& file) {
    std::optional<Bytes> bytes = originals_.Get(file.sha256);
    if (!bytes) {
      Fail(ErrorKind::kStorage,
           "the archive's copy of {} ({}) is damaged or gone; add the same file again to mend it",
           file.name, PathOf(file).string());
    }
    return std::move(*bytes);
  };
  SourceFile source{original.file.name, read(original.file)};
  for (const StoredFile& file : original.companions)
    source.companions.push_back({file.name, read(file)});
  return source;
}

void Archive::KeepOriginal(const Original& original, const SourceFile& source) {
  originals_.Put(original.file.sha256, source.bytes);
  for (std::size_t i = 0; i < source.companions.size(); ++i) {
    originals_.Put(original.companions.at(i).sha256, source.companions[i].bytes);
  }
}

std::vector<Record> Archive::Store(const std::vector<Entry>& entries) {
  std::uint64_t counter = Counter();
  std::vector<Edit> edits;
  std::vector<Record> stored;
  for (const auto& [given, features] : entries) {
    Record& record = stored.emplace_back(given);
    const std::optional<Record> holder = Find(record.collection, record.id);
    if (holder && holder->key != record.key) {
      Fail(ErrorKind::kConflict, "the id {} is taken", record.id);
    }
    if (record.key == 0) {
      record.key = ++counter;
    } else {
      const Record before = Get(record.key);
      EraseLeads(before, edits);
      if (features) features_.Erase(before.serial, edits);
    }
    if (features) {
      record.serial = ++counter;
      record.findings = features->part.findings;
      record.stamp = Stamp(record.findings.kind);
      FeatureStore::Put(*features, record.serial, edits);
    }
    edits.push_back({Family::kRecords, keys::OfRecord(record.key), Encode(record)});
    for (std::string& key : keys::LeadingTo(record)) {
      edits.push_back({Family::kRecords, std::move(key), keys::Number(record.key)});
    }
  }
  edits.push_back({Family::kRecords, std::string(keys::kCounter), keys::Number(counter)});
  database_.Commit(edits);
  return stored;
}

std::vector<StoredFile> Archive::Remove(const std::vector<Record>& records) {
  std::vector<Edit> edits;
  std::vector<StoredFile> files;
  for (const Record& record : records) {
    edits.push_back({Family::kRecords, keys::OfRecord(record.key)});
    EraseLeads(record, edits);
    features_.Erase(record.serial, edits);
    for (const StoredFile& file : keys::FilesOf(record)) {
      edits.push_back({Family::kRecords, std::string(keys::kPurge) + file.sha256, ""});
      files.push_back(file);
    }
  }
  database_.Commit(edits);
  std::set<std::string> gone = Purge();
  std::erase_if(files, [&](const StoredFile& file) { return gone.erase(file.sha256) == 0; });
  return files;
}

std::filesystem::path Archive::PathOf(const StoredFile& file) const {
  return originals_.PathOf(file.sha256);
}

std::set<std::string> Archive::Purge() {
  std::set<std::string> gone;
  std::vector<Edit> edits;
  database_.Scan(std::string(keys::kPurge), [&](std::string_view name, std::string_view /*empty*/) {
    const std::string sha256(name);
    if (KeysUnder(database_, keys::UsersOf(sha256)).empty()) {
      originals_.Remove(sha256);
      gone.insert(sha256);
    }
    edits.push_back({Family::kRecords, std::string(keys::kPurge) + sha256});
    return true;
  });
  if (!edits.empty()) database_.Commit(edits);
  return gone;
}

}  // namespace ostraca

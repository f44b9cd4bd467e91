#pragma once

// The database's keys that several files share; the others are in the file on their subject.
// docs/archive-format.md lists them all.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/disk/database.h"
#include "store/record.h"

namespace ostraca::keys {

inline constexpr std::string_view kCounter = "counter";
inline constexpr std::string_view kIdentity = "identity";
inline constexpr std::string_view kVisibilityEpoch = "restrictions";
inline constexpr std::string_view kPurgeOwed = "scrub";
inline constexpr std::string_view kWeightsId = "weights/id";
inline constexpr std::string_view kWeightsFile = "weights/file";

// Prefixes that a file's SHA-256 follows.
inline constexpr std::string_view kPurge = "purge/";
inline constexpr std::string_view kWithheld = "withheld/";
// Prefixes that a digest follows; see HashedKey.
inline constexpr std::string_view kRefused = "refused/";
inline constexpr std::string_view kRemoved = "removed/";
inline constexpr std::string_view kToken = "token/";

// Prefixes that a number follows: a serial for the first, and else a record's key.
inline constexpr std::string_view kErased = "erased/";
inline constexpr std::string_view kRecord = "record/";
inline constexpr std::string_view kHeld = "held/";
inline constexpr std::string_view kMissing = "missing/";
inline constexpr std::string_view kNew = "new/";
inline constexpr std::string_view kUnmatched = "unmatched/";

// Numbers in keys have a fixed width, so that they sort.
[[nodiscard]] std::string Number(std::uint64_t number);
[[nodiscard]] std::uint64_t ToNumber(std::string_view text);
[[nodiscard]] std::string Numbered(std::string_view prefix, std::uint64_t number);
// The number that a key holds, or 0 if it is absent.
[[nodiscard]] std::uint64_t NumberAt(const Database& database, std::string_view key);
// The numbers that follow a prefix, in order.
[[nodiscard]] std::vector<std::uint64_t> NumbersAfter(const Database& database,
                                                      std::string_view prefix);

// User text goes into a key as its digest, since RocksDB keeps some keys in files that a removal
// cannot rewrite.
[[nodiscard]] std::string HashedKey(std::string_view prefix, std::string_view text);

// A kind as part of a key or of an index's name.
[[nodiscard]] std::string_view OfKind(Kind kind);

// Keys of derived data. All keys of one extraction start with `OfFeatures(serial)`.
[[nodiscard]] std::string OfFeatures(std::uint64_t serial, std::string_view what = {});
[[nodiscard]] std::string OfPage(std::uint64_t serial, std::string_view what, std::size_t page);
// The match graph lies apart from the features, so that reading its small values is quick.
[[nodiscard]] std::string OfEdges(std::uint64_t serial);

inline constexpr std::string_view kSearchable = "searchable/";

// Prefixes of the secondary keys, whose values are a record's key.
[[nodiscard]] std::string Ids(Collection collection);
[[nodiscard]] std::string WithContent(Collection collection, const Original& original);
[[nodiscard]] std::string UsersOf(const std::string& sha256);
[[nodiscard]] std::string SearchablePrefix(Kind kind);
[[nodiscard]] std::string SearchablePrefix(Kind kind, std::string_view stamp);
inline constexpr std::array<std::string_view, 5> kSecondaryKeyPrefixes{"id/", "content/", "file/",
                                                                       kSearchable, kHeld};

// All secondary keys of a record.
[[nodiscard]] std::vector<std::string> SecondaryKeys(const Record& record);

// The files that a record names, in any of its versions.
[[nodiscard]] std::vector<StoredFile> FilesOf(const Record& record);

// Edits of ColumnFamily::kRecords.
[[nodiscard]] Edit Put(std::string_view key, std::string value = {});
[[nodiscard]] Edit Erase(std::string_view key);

}  // namespace ostraca::keys

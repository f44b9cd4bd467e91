#pragma once

// The database's keys, as docs/archive-format.md lists them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/record.h"

namespace ostraca::keys {

inline constexpr std::string_view kCounter = "counter";
inline constexpr std::string_view kWeightsId = "weights/id";
inline constexpr std::string_view kWeightsFile = "weights/file";
inline constexpr std::string_view kPurge = "purge/";

// Numbers in keys have a fixed width, so that they sort.
[[nodiscard]] std::string Number(std::uint64_t number);
[[nodiscard]] std::uint64_t ToNumber(std::string_view text);

// A kind as part of a key or of an index's name.
[[nodiscard]] std::string_view OfKind(Kind kind);

[[nodiscard]] std::string OfRecord(std::uint64_t key);
[[nodiscard]] std::string OfIndex(std::string_view shelf);

// Of derived data. All keys of one extraction start with the first.
[[nodiscard]] std::string OfFeatures(std::uint64_t serial, std::string_view what = {});
[[nodiscard]] std::string OfPage(std::uint64_t serial, std::string_view what, std::size_t page);

// Prefixes, whose entries all hold a record's key.
[[nodiscard]] std::string Ids(Collection collection);
[[nodiscard]] std::string WithContent(Collection collection, const Original& original);
[[nodiscard]] std::string UsersOf(const std::string& sha256);
[[nodiscard]] std::string Searchable(Kind kind);
[[nodiscard]] std::string Searchable(Kind kind, std::string_view stamp);

// All keys that lead to a record.
[[nodiscard]] std::vector<std::string> LeadingTo(const Record& record);

// The files that a record names, in any of its versions.
[[nodiscard]] std::vector<StoredFile> FilesOf(const Record& record);

}  // namespace ostraca::keys

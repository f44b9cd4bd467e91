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

[[nodiscard]] std::string OfRecord(std::uint64_t key);
[[nodiscard]] std::string OfPattern(std::uint64_t serial);
[[nodiscard]] std::string OfTracing(std::uint64_t serial);
[[nodiscard]] std::string OfIndex(Collection collection);

// Prefixes, whose entries all hold a record's key.
[[nodiscard]] std::string Ids(Collection collection);
[[nodiscard]] std::string WithContent(Collection collection, const Original& original);
[[nodiscard]] std::string UsersOf(const std::string& sha256);
[[nodiscard]] std::string Searchable(Collection collection);
[[nodiscard]] std::string Searchable(Collection collection, std::string_view stamp);

// All keys that lead to a record.
[[nodiscard]] std::vector<std::string> LeadingTo(const Record& record);

// The files that a record names, in any of its versions.
[[nodiscard]] std::vector<StoredFile> FilesOf(const Record& record);

}  // namespace ostraca::keys

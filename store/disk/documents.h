#pragma once

// Values that the database holds as JSON. Slow to compile: include it from source files only.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "store/disk/database.h"

namespace ostraca {

template <class T>
[[nodiscard]] std::optional<T> LoadDocument(const Database& database, std::string_view key) {
  const std::optional<std::string> text = database.Get(key);
  if (!text) return std::nullopt;
  return Json::parse(*text).get<T>();
}

// In the order of their keys.
template <class T>
[[nodiscard]] std::vector<T> LoadDocuments(const Database& database, std::string_view prefix) {
  std::vector<T> documents;
  database.ForEach(ColumnFamily::kRecords, prefix, [&](auto /*rest*/, std::string_view text) {
    documents.push_back(Json::parse(text).get<T>());
  });
  return documents;
}

template <class T>
[[nodiscard]] Edit PutDocument(std::string_view key, const T& document) {
  return {ColumnFamily::kRecords, std::string(key), ToText(document)};
}

}  // namespace ostraca

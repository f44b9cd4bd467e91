#include "store/live_bits.h"

#include <map>
#include <set>
#include <utility>

#include "base/bytes.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kSerialsInPage = 8192;
constexpr const char* kLive = "live/";

std::string PagesOf(const std::string& prefix) {
  return kLive + prefix.substr(keys::kSearchable.size());
}

bool HasPages(const Database& database, const std::string& prefix) {
  bool has_any = false;
  database.ForEachWhile(ColumnFamily::kRecords, PagesOf(prefix), "",
                        [&](auto /*page*/, auto /*bits*/) {
                          has_any = true;
                          return false;
                        });
  return has_any;
}

}  // namespace

void LoadLiveBits(const Database& database, const std::string& prefix, SerialSet& serials) {
  if (!HasPages(database, prefix)) {
    for (const std::uint64_t serial : keys::NumbersAfter(database, prefix)) serials.Insert(serial);
    return;
  }
  database.ForEach(ColumnFamily::kRecords, PagesOf(prefix), [&](auto page, auto bits) {
    serials.InsertBits(keys::ToNumber(page) * kSerialsInPage, AsBytes(bits));
  });
}

void UpdateLiveBits(const Database& database, WriteBatch& edits) {
  std::map<std::string, std::string> pages;
  const auto set_bit = [&](const std::string& prefix, std::uint64_t serial, bool is_live) {
    const auto [page, is_new] =
        pages.try_emplace(keys::Numbered(PagesOf(prefix), serial / kSerialsInPage));
    if (is_new) page->second = database.Get(page->first).value_or("");
    page->second.resize(kSerialsInPage / 8);
    char& byte = page->second[serial % kSerialsInPage / 8];
    const int bit = 1 << serial % 8;
    byte = static_cast<char>(is_live ? byte | bit : byte & ~bit);
  };
  std::set<std::string> prefixes;
  for (const Edit& edit : edits) {
    if (!edit.key.starts_with(keys::kSearchable)) continue;
    const std::string prefix = edit.key.substr(0, edit.key.rfind('/') + 1);
    if (prefixes.insert(prefix).second && !HasPages(database, prefix)) {
      for (const std::uint64_t serial : keys::NumbersAfter(database, prefix))
        set_bit(prefix, serial, true);
    }
    set_bit(prefix, keys::ToNumber(edit.key.substr(prefix.size())), edit.value.has_value());
  }
  for (auto& [key, bits] : pages) {
    bits.erase(bits.find_last_not_of('\0') + 1);
    edits.push_back(bits.empty() ? keys::Erase(key) : keys::Put(key, std::move(bits)));
  }
}

void EraseLiveBits(Database& database) {
  WriteBatch edits;
  for (const std::string& key : database.Keys(ColumnFamily::kRecords, kLive))
    edits.push_back(keys::Erase(key));
  database.Commit(edits);
}

}  // namespace ostraca

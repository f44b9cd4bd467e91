// The members of Archive that tell which records can be searched, and which are stale.

#include <algorithm>

#include "base/error.h"
#include "store/archive.h"
#include "store/disk/keys.h"
#include "store/live_bits.h"

namespace ostraca {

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

}  // namespace ostraca

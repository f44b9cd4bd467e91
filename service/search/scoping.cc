#include "service/search/scoping.h"

#include "service/curation/catalog.h"

namespace ostraca {

std::optional<std::set<std::uint64_t>> KeysInScope(const Service& service, Collection collection,
                                                   const std::vector<std::string>& names,
                                                   const std::vector<std::string>& where) {
  std::optional<std::set<std::uint64_t>> meeting = KeysMeeting(service, where);
  if (names.empty()) return meeting;
  std::set<std::uint64_t> keys;
  for (const std::string& name : names) {
    service.job().ThrowIfCancelled();
    const std::uint64_t key = Lookup(service.archive(), name, collection).key;
    if (!meeting || meeting->contains(key)) keys.insert(key);
  }
  return keys;
}

std::optional<std::string> CoverageWarning(const Archive& archive, const std::vector<Kind>& kinds,
                                           const std::string& plural, const std::string& if_none) {
  std::size_t stale = 0;
  bool has_any = false;
  for (const Kind kind : kinds) {
    stale += archive.CountStale(kind);
    has_any = has_any || !archive.Searchables(kind, 0, 1).empty();
  }
  if (stale == 0) return has_any ? std::nullopt : std::optional(if_none);
  return fmt::format(
      "{} {} have features from another version or other weights, and were not searched; run "
      "`ostraca reindex`",
      stale, plural);
}

}  // namespace ostraca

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

}  // namespace ostraca

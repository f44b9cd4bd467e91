#include "query/scope.h"

#include <algorithm>
#include <utility>

namespace ostraca {

std::vector<LiveObject> ListInScope(const Archive& archive, Kind kind, Artefact artefact,
                                    const Scope& scope) {
  std::vector<LiveObject> found;
  // Reading a record costs as much as listing a hundred.
  constexpr std::size_t kMaxKeysToLookUp = 100;
  if (scope.only && scope.only->size() <= kMaxKeysToLookUp) {
    for (const std::uint64_t key : *scope.only) {
      const Record record = archive.Get(key);
      if (record.findings.kind == kind && archive.HasValid(record, artefact))
        found.push_back({record.serial, key});
    }
  } else {
    found = archive.ListLive(kind, artefact);
  }
  std::erase_if(found, [&](const LiveObject& it) { return !scope.Contains(it.key); });
  std::ranges::sort(found, {}, &LiveObject::serial);
  return found;
}

const LiveObject* FindBySerial(const std::vector<LiveObject>& objects, std::uint64_t serial) {
  const auto found = std::ranges::lower_bound(objects, serial, {}, &LiveObject::serial);
  return found != objects.end() && found->serial == serial ? &*found : nullptr;
}

SerialFilter MakeSerialFilter(const std::vector<LiveObject>& objects) {
  std::vector<bool> is_member(objects.empty() ? 0 : objects.back().serial + 1);
  for (const LiveObject& it : objects) is_member[it.serial] = true;
  return [is_member = std::move(is_member)](std::uint64_t serial) {
    return serial < is_member.size() && is_member[serial];
  };
}

}  // namespace ostraca

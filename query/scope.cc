#include "query/scope.h"

#include <algorithm>
#include <utility>

namespace ostraca {

std::vector<LiveObject> InScope(const Archive& archive, Kind kind, Artefact artefact,
                                const Scope& scope) {
  std::vector<LiveObject> found;
  // Reading a record costs as much as listing a hundred.
  constexpr std::size_t kFew = 100;
  if (scope.only && scope.only->size() <= kFew) {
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

const LiveObject* WithSerial(const std::vector<LiveObject>& all, std::uint64_t serial) {
  const auto found = std::ranges::lower_bound(all, serial, {}, &LiveObject::serial);
  return found != all.end() && found->serial == serial ? &*found : nullptr;
}

SerialFilter FilterOf(const std::vector<LiveObject>& all) {
  std::vector<bool> is_there(all.empty() ? 0 : all.back().serial + 1);
  for (const LiveObject& it : all) is_there[it.serial] = true;
  return [is_there = std::move(is_there)](std::uint64_t serial) {
    return serial < is_there.size() && is_there[serial];
  };
}

}  // namespace ostraca

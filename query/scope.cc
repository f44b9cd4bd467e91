#include "query/scope.h"

#include <algorithm>
#include <utility>

namespace ostraca {

std::vector<Searchable> InScope(const Archive& archive, Kind kind, Artefact artefact,
                                const Scope& scope) {
  std::vector<Searchable> found;
  // Reading a record costs as much as listing a hundred.
  constexpr std::size_t kFew = 100;
  if (scope.only && scope.only->size() <= kFew) {
    for (const std::uint64_t key : *scope.only) {
      const Record record = archive.Get(key);
      if (record.findings.kind == kind && archive.HasValid(record, artefact))
        found.push_back({record.serial, key});
    }
  } else {
    found = archive.Searchables(kind, artefact);
  }
  std::erase_if(found, [&](const Searchable& it) { return !scope.Contains(it.key); });
  std::ranges::sort(found, {}, &Searchable::serial);
  return found;
}

const Searchable* WithSerial(const std::vector<Searchable>& all, std::uint64_t serial) {
  const auto found = std::ranges::lower_bound(all, serial, {}, &Searchable::serial);
  return found != all.end() && found->serial == serial ? &*found : nullptr;
}

SerialFilter FilterOf(const std::vector<Searchable>& all) {
  std::vector<bool> is_there(all.empty() ? 0 : all.back().serial + 1);
  for (const Searchable& it : all) is_there[it.serial] = true;
  return [is_there = std::move(is_there)](std::uint64_t serial) {
    return serial < is_there.size() && is_there[serial];
  };
}

}  // namespace ostraca

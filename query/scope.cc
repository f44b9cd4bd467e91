#include "query/scope.h"

namespace ostraca {

SerialSet SelectInScope(const Archive& archive, Kind kind, Artefact artefact, const Scope& scope) {
  // Reading a record costs as much as listing a hundred.
  constexpr std::size_t kMaxKeysToLookUp = 100;
  SerialSet serials;
  if (!scope.only) {
    serials = archive.LiveSerials(kind, artefact);
  } else if (scope.only->size() <= kMaxKeysToLookUp) {
    for (const std::uint64_t key : *scope.only) {
      const std::optional<Record> record = archive.Find(key);
      if (record && record->findings.kind == kind && archive.HasValid(*record, artefact))
        serials.Insert(record->serial);
    }
  } else {
    for (const LiveObject& object : archive.ListLive(kind, artefact)) {
      if (scope.only->contains(object.key)) serials.Insert(object.serial);
    }
  }
  if (const std::optional<Record> except = archive.Find(scope.except))
    serials.Erase(except->serial);
  return serials;
}

}  // namespace ostraca

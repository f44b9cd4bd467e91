#include "store/curation/regions.h"

#include "base/text.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kRegion = "region/";

std::string KeyOfName(const std::string& name) {
  return keys::HashedKey("region-name/", NormalText(name));
}

// Moves the region into its object's redacted frame, if the archive is redacted.
void RedactRegion(const Archive& archive, SavedRegion& region) {
  if (!archive.is_redacted()) return;
  const Record object = archive.Get(region.object);
  if (object.redaction.hides_surface || region.version != object.current.original.Fingerprint()) {
    region.at.clear();
    region.center = {};
    return;
  }
  for (FilePoint& point : region.at) point = object.redaction.Shift(point);
  region.center = object.redaction.Shift(region.center);
}

}  // namespace

std::vector<SavedRegion> ListRegions(const Archive& archive) {
  std::vector<SavedRegion> regions = LoadDocuments<SavedRegion>(archive.database(), kRegion);
  for (SavedRegion& region : regions) RedactRegion(archive, region);
  return regions;
}

std::optional<SavedRegion> FindRegion(const Archive& archive, std::uint64_t key) {
  auto region = LoadDocument<SavedRegion>(archive.database(), keys::Numbered(kRegion, key));
  if (region) RedactRegion(archive, *region);
  return region;
}

std::optional<SavedRegion> FindRegion(const Archive& archive, const std::string& name) {
  const auto key = archive.database().Get(KeyOfName(name));
  return key ? FindRegion(archive, keys::ToNumber(*key)) : std::nullopt;
}

SavedRegion StoreRegion(Archive& archive, SavedRegion region) {
  const auto lock = archive.LockForWrite();
  if (FindRegion(archive, region.name))
    Fail(ErrorKind::kConflict, "a region is called {} already; choose another name", region.name);
  region.key = archive.Counter() + 1;
  archive.database().Commit({PutDocument(keys::Numbered(kRegion, region.key), region),
                             keys::Put(KeyOfName(region.name), keys::Number(region.key)),
                             keys::Put(keys::kCounter, keys::Number(region.key))});
  return region;
}

void EraseRegion(const SavedRegion& region, WriteBatch& edits) {
  edits.push_back(keys::Erase(keys::Numbered(kRegion, region.key)));
  edits.push_back(keys::Erase(KeyOfName(region.name)));
}

}  // namespace ostraca

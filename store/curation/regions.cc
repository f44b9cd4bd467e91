#include "store/curation/regions.h"

#include "base/text.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kRegion = "region/";

std::string KeyOfName(const std::string& name) {
  return keys::Digested("region-name/", NormalText(name));
}

}  // namespace

std::vector<SavedRegion> ListRegions(const Archive& archive) {
  return LoadDocuments<SavedRegion>(archive.database(), kRegion);
}

std::optional<SavedRegion> FindRegion(const Archive& archive, std::uint64_t key) {
  return LoadDocument<SavedRegion>(archive.database(), keys::Numbered(kRegion, key));
}

std::optional<SavedRegion> FindRegion(const Archive& archive, const std::string& name) {
  const auto key = archive.database().Get(Family::kRecords, KeyOfName(name));
  return key ? FindRegion(archive, keys::ToNumber(*key)) : std::nullopt;
}

SavedRegion StoreRegion(Archive& archive, SavedRegion region) {
  const auto turn = archive.Turn();
  if (FindRegion(archive, region.name))
    Fail(ErrorKind::kConflict, "a region is called {} already; choose another name", region.name);
  region.key = archive.Counter() + 1;
  archive.database().Commit({PutDocument(keys::Numbered(kRegion, region.key), region),
                             keys::Put(KeyOfName(region.name), keys::Number(region.key)),
                             keys::Put(keys::kCounter, keys::Number(region.key))});
  return region;
}

void EraseRegion(const SavedRegion& region, std::vector<Edit>& edits) {
  edits.push_back(keys::Erase(keys::Numbered(kRegion, region.key)));
  edits.push_back(keys::Erase(KeyOfName(region.name)));
}

}  // namespace ostraca

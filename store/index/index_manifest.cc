#include "store/index/index_manifest.h"

#include <algorithm>

#include "base/binary.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {

IndexManifest ReadManifest(const Archive& archive, const Shelf& shelf) {
  const std::string stamp = archive.Stamp(shelf.kind);
  const auto stored = LoadDocument<IndexManifest>(archive.database(), keys::OfIndex(shelf.Name()));
  return stored && AgreeOn(shelf.Source(), stored->stamp, stamp) ? *stored : IndexManifest{stamp};
}

Codebook ReadCodebook(const Archive& archive, const Shelf& shelf, const IndexManifest& manifest) {
  if (manifest.codebook.empty()) return {};
  return FromBinary<Codebook>(
      archive.database().Get(Family::kRecords, keys::OfCodebook(shelf.Name())).value());
}

void WriteManifest(Archive& archive, const Shelf& shelf, IndexManifest manifest,
                   const Codebook* trained) {
  std::vector<Edit> edits;
  if (trained != nullptr) {
    edits.push_back(keys::Put(keys::OfCodebook(shelf.Name()), ToBinary(*trained)));
    manifest.codebook = Sha256(AsBytes(*edits.back().value));
  } else if (manifest.codebook.empty()) {
    edits.push_back(keys::Erase(keys::OfCodebook(shelf.Name())));
  }
  const Edit& edit = edits.emplace_back(PutDocument(keys::OfIndex(shelf.Name()), manifest));
  if (archive.database().Get(edit.family, edit.key) != edit.value) archive.database().Commit(edits);
  const FileStore files = ShardFiles(archive.folder(), shelf.Name());
  for (const std::string& name : files.List()) {
    if (std::ranges::count(manifest.shards, name, &ShardFile::sha256) > 0) continue;
    files.Remove(name);
    archive.shards().Forget(shelf.Name(), name);
  }
}

FileStore ShardFiles(const ArchiveFolder& folder, const std::string& shelf) {
  return {folder.Indexes() / shelf, folder.IndexScratch()};
}

std::vector<std::uint64_t> SerialsIn(const Archive& archive, const Shelf& shelf,
                                     std::uint64_t after, std::uint64_t through) {
  std::vector<std::uint64_t> serials;
  for (const Searchable& searchable : archive.Searchables(shelf.kind, shelf.Source(), after)) {
    if (searchable.serial <= through) serials.push_back(searchable.serial);
  }
  return serials;
}

}  // namespace ostraca

#include "store/index/index_manifest.h"

#include <algorithm>

#include "base/binary.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {

IndexManifest ReadManifest(const Archive& archive, const IndexSpec& spec) {
  const std::string stamp = archive.Stamp(spec.kind);
  const auto stored = LoadDocument<IndexManifest>(archive.database(), keys::OfIndex(spec.Name()));
  return stored && AgreeOn(spec.Source(), stored->stamp, stamp) ? *stored : IndexManifest{stamp};
}

CoarseQuantizer ReadCodebook(const Archive& archive, const IndexSpec& spec,
                             const IndexManifest& manifest) {
  if (manifest.codebook.empty()) return {};
  return FromBinary<CoarseQuantizer>(
      archive.database().Get(ColumnFamily::kRecords, keys::OfCodebook(spec.Name())).value());
}

void WriteManifest(Archive& archive, const IndexSpec& spec, IndexManifest manifest,
                   const CoarseQuantizer* trained) {
  WriteBatch edits;
  if (trained != nullptr) {
    edits.push_back(keys::Put(keys::OfCodebook(spec.Name()), ToBinary(*trained)));
    manifest.codebook = Sha256(AsBytes(*edits.back().value));
  } else if (manifest.codebook.empty()) {
    edits.push_back(keys::Erase(keys::OfCodebook(spec.Name())));
  }
  const Edit& edit = edits.emplace_back(PutDocument(keys::OfIndex(spec.Name()), manifest));
  if (archive.database().Get(edit.family, edit.key) != edit.value) archive.database().Commit(edits);
  const FileStore files = ShardFiles(archive.folder(), spec.Name());
  for (const std::string& name : files.List()) {
    if (std::ranges::count(manifest.shards, name, &ShardFile::sha256) > 0) continue;
    files.Remove(name);
    archive.shards().Forget(spec.Name(), name);
  }
}

FileStore ShardFiles(const ArchiveFolder& folder, const std::string& spec) {
  return {folder.Indexes() / spec, folder.IndexScratch()};
}

std::vector<std::uint64_t> SerialsIn(const Archive& archive, const IndexSpec& spec,
                                     std::uint64_t after, std::uint64_t through) {
  std::vector<std::uint64_t> serials;
  for (const LiveObject& searchable : archive.ListLive(spec.kind, spec.Source(), after)) {
    if (searchable.serial <= through) serials.push_back(searchable.serial);
  }
  return serials;
}

}  // namespace ostraca

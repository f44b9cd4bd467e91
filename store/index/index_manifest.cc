#include "store/index/index_manifest.h"

#include <algorithm>

#include "base/binary.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {

constexpr const char* kManifest = "index/";
constexpr const char* kCodebook = "codebook/";

IndexManifest ReadManifest(const Archive& archive, const IndexSpec& spec) {
  const std::string stamp = archive.Stamp(spec.kind);
  const auto stored = LoadDocument<IndexManifest>(archive.database(), kManifest + spec.name);
  return stored && AgreeOn(spec.artefact, stored->stamp, stamp) ? *stored : IndexManifest{stamp};
}

CoarseQuantizer ReadQuantizer(const Archive& archive, const IndexSpec& spec,
                              const IndexManifest& manifest) {
  if (manifest.codebook.empty()) return {};
  return FromBinary<CoarseQuantizer>(archive.database().Get(kCodebook + spec.name).value());
}

void WriteManifest(Archive& archive, const IndexSpec& spec, IndexManifest manifest,
                   const CoarseQuantizer* trained) {
  WriteBatch edits;
  if (trained != nullptr) {
    edits.push_back(keys::Put(kCodebook + spec.name, ToBinary(*trained)));
    manifest.codebook = Sha256(AsBytes(*edits.back().value));
  } else if (manifest.codebook.empty()) {
    edits.push_back(keys::Erase(kCodebook + spec.name));
  }
  const Edit& edit = edits.emplace_back(PutDocument(kManifest + spec.name, manifest));
  if (archive.database().Get(edit.family, edit.key) != edit.value) archive.database().Commit(edits);
  const FileStore files = SegmentFiles(archive.folder(), spec.name);
  for (const std::string& name : files.List()) {
    if (std::ranges::count(manifest.shards, name, &StoredSegment::sha256) > 0) continue;
    files.Remove(name);
    archive.segment_cache().Forget(spec.name, name);
  }
}

FileStore SegmentFiles(const ArchiveFolder& folder, const std::string& index) {
  return {folder.Indexes() / index, folder.IndexScratch()};
}

std::vector<std::uint64_t> ListSerials(const Archive& archive, const IndexSpec& spec,
                                       std::uint64_t after, std::uint64_t through) {
  std::vector<std::uint64_t> serials;
  for (const LiveObject& object : archive.ListLive(spec.kind, spec.artefact, after)) {
    if (object.serial <= through) serials.push_back(object.serial);
  }
  return serials;
}

}  // namespace ostraca

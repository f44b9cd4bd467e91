#include "store/curation/reconstructions.h"

#include <algorithm>

#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kReconstruction = "reconstruction/";

std::string BuiltFromPrefix(std::uint64_t sherd) {
  return keys::Numbered("built-from/", sherd) + "/";
}

}  // namespace

std::optional<SavedReconstruction> FindReconstruction(const Archive& archive,
                                                      std::uint64_t design) {
  return LoadDocument<SavedReconstruction>(archive.database(),
                                           keys::Numbered(kReconstruction, design));
}

std::vector<SavedReconstruction> ListReconstructions(const Archive& archive) {
  return LoadDocuments<SavedReconstruction>(archive.database(), kReconstruction);
}

std::vector<std::uint64_t> ListBuiltFrom(const Archive& archive, std::uint64_t sherd) {
  return keys::NumbersAfter(archive.database(), BuiltFromPrefix(sherd));
}

Record StoreReconstruction(Archive& archive, const RecordWrite& design, SavedReconstruction saved) {
  const auto lock = archive.LockForWrite();
  saved.design = design.record.key == 0 ? archive.Counter() + 1 : design.record.key;
  WriteBatch edits{PutDocument(keys::Numbered(kReconstruction, saved.design), saved)};
  for (const SavedStroke& stroke : saved.strokes)
    edits.push_back(keys::Put(keys::Numbered(BuiltFromPrefix(stroke.sherd), saved.design)));
  if (design.record.key != 0) {
    for (const StoredFile& file : keys::FilesOf(archive.Get(saved.design)))
      edits.push_back(keys::Put(std::string(keys::kPurge) + file.sha256));
  }
  Record stored = archive.Store({design}, std::move(edits)).front();
  archive.DeleteMarkedOriginals();
  return stored;
}

void EraseReconstruction(const SavedReconstruction& reconstruction, WriteBatch& edits) {
  edits.push_back(keys::Erase(keys::Numbered(kReconstruction, reconstruction.design)));
  for (const SavedStroke& stroke : reconstruction.strokes)
    edits.push_back(
        keys::Erase(keys::Numbered(BuiltFromPrefix(stroke.sherd), reconstruction.design)));
}

std::vector<RecordWrite> HideDesignsShowing(const Archive& archive,
                                            const std::set<std::uint64_t>& sherds) {
  std::set<std::uint64_t> showing;
  for (const std::uint64_t sherd : sherds) {
    for (const std::uint64_t design : ListBuiltFrom(archive, sherd)) {
      if (FindReconstruction(archive, design).value().drawn.sherds.contains(sherd))
        showing.insert(design);
    }
  }
  std::vector<RecordWrite> hidden;
  for (const std::uint64_t key : showing) {
    if (const std::optional<Record> design = archive.Find(key))
      hidden.emplace_back(RecordWrite{*design}).record.held = true;
  }
  return hidden;
}

bool ShowsHiddenSherd(const Archive& archive, const Record& design) {
  if (design.collection != Collection::kDesigns) return false;
  const std::optional<SavedReconstruction> saved = FindReconstruction(archive, design.key);
  return saved && std::ranges::any_of(saved->drawn.sherds,
                                      [&](std::uint64_t sherd) { return !archive.Find(sherd); });
}

bool HasHiddenSherd(const Archive& archive, const Record& design) {
  const std::optional<SavedReconstruction> saved = FindReconstruction(archive, design.key);
  return saved && std::ranges::any_of(saved->strokes, [&](const SavedStroke& it) {
           return !archive.Find(it.sherd);
         });
}

}  // namespace ostraca

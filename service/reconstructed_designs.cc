#include "service/reconstructed_designs.h"

#include <algorithm>
#include <tuple>

#include "base/clock.h"
#include "io/png.h"
#include "render/mosaic.h"
#include "render/shading.h"
#include "service/pattern_pictures.h"
#include "store/curation/holds.h"
#include "store/curation/removal.h"
#include "store/feature_indexes.h"

namespace ostraca {
namespace {

SourceFile DrawFile(const Assembly& assembly, const std::string& id) {
  const MosaicMaps maps = assembly.Maps();
  return {NamePart(id) + ".png",
          EncodeScaledPng(RenderDrawing(maps.ridges, maps.relief.mask), kRenderMmPerPx)};
}

Version MakeVersion(const SourceFile& file, const std::string& id) {
  const ScanOptions settings{
      .mm_per_px = kRenderMmPerPx, .polarity = Polarity::kDark, .approximate_scale = false};
  return {.original = Original::Of(file),
          .added_as = id,
          .added_at = UtcText(),
          .added_with = settings,
          .settings = settings};
}

Features Extract(const Context& context, const SourceFile& file, const Version& version) {
  return context.Extractors()
      .Extract({.file = file,
                .collection = Collection::kDesigns,
                .settings = version.settings,
                .mode = ExtractionMode::kEverything},
               context.task())
      .at(0);
}

std::set<std::uint64_t> ListVisible(const Archive& archive, const SavedReconstruction& saved) {
  std::set<std::uint64_t> visible;
  for (const SavedStroke& stroke : saved.strokes) {
    if (archive.Find(stroke.sherd)) visible.insert(stroke.sherd);
  }
  return visible;
}

const std::string& Checksum(const Version& version) { return version.original.file.sha256; }

// Gives the design a current file that shows only `visible`, and returns that file. None if the
// sherds show too little.
std::optional<SourceFile> ChooseFile(const Context& context, const std::set<std::uint64_t>& visible,
                                     Record& design, SavedReconstruction& saved) {
  const bool is_retouched = Checksum(design.current) != saved.drawn.sha256;
  if (is_retouched ? std::ranges::includes(visible, saved.drawn.sherds)
                   : visible == saved.drawn.sherds)
    return context.archive().ReadOriginal(design.current.original);
  if (is_retouched) {
    saved.retouched = {Checksum(design.current), saved.drawn.sherds};
    design.earlier.push_back(design.current);
  }
  std::erase_if(design.earlier,
                [&](const Version& it) { return Checksum(it) == saved.drawn.sha256; });
  if (saved.retouched && std::ranges::includes(visible, saved.retouched->sherds)) {
    const auto kept = std::ranges::find(design.earlier, saved.retouched->sha256, Checksum);
    if (kept != design.earlier.end()) {
      design.current = *kept;
      design.earlier.erase(kept);
      saved.drawn = {"", saved.retouched->sherds};
      saved.retouched.reset();
      return context.archive().ReadOriginal(design.current.original);
    }
  }
  const Assembly assembly(context, saved);
  if (assembly.pieces().empty()) return std::nullopt;
  SourceFile file = DrawFile(assembly, design.id);
  design.current = MakeVersion(file, design.id);
  saved.drawn = {Checksum(design.current), visible};
  return file;
}

// Returns false if something changed meanwhile, so that it has to be done again.
bool Redraw(Context& context, std::uint64_t key) {
  Archive& archive = context.archive();
  std::optional<SavedReconstruction> saved = FindReconstruction(archive, key);
  const std::optional<Record> before = archive.Find(key, Held::kIncluded);
  if (!saved || !before) return true;
  const std::set<std::uint64_t> visible = ListVisible(archive, *saved);
  const bool is_on_hold = IsOnHold(archive, *before);
  if (visible == saved->drawn.sherds && before->held == is_on_hold) return true;
  RecordWrite write{*before};
  std::optional<SourceFile> file;
  try {
    file = ChooseFile(context.For({}, context.task(), Archive::Access::kRead), visible,
                      write.record, *saved);
    if (!file || (!before->held && Checksum(write.record.current) == Checksum(before->current)))
      return true;
    write.features = Extract(context, *file, write.record.current);
  } catch (const Error& error) {
    // What is left is too little to be a drawing, so the design stays hidden.
    if (error.kind() == ErrorKind::kBadInput) return true;
    throw;
  }
  write.record.held = is_on_hold;
  {
    const auto lock = archive.LockForWrite();
    const std::optional<Record> now = archive.Find(key, Held::kIncluded);
    if (!now || Encode(*now) != Encode(*before) || ListVisible(archive, *saved) != visible ||
        IsOnHold(archive, *now) != is_on_hold)
      return false;
    archive.KeepOriginal(write.record.current.original, *file);
    StoreReconstruction(archive, write, *saved);
  }
  UpdateIndexes(archive, Collection::kDesigns, CompactionMode::kQuick, context.task());
  return true;
}

}  // namespace

std::string RequireFreeDesignId(const Archive& archive, const std::string& name) {
  std::string id = ValidId(name);
  if (IsOnHold(archive, Collection::kDesigns, id))
    Fail(ErrorKind::kConflict, "the id {} is on hold", id);
  if (archive.Find(Collection::kDesigns, id, Held::kIncluded))
    Fail(ErrorKind::kConflict, "there is a design {} already; choose another name", id);
  return id;
}

void StoreAsDesign(Context& context, const Assembly& assembly, const std::string& id,
                   const std::string& by) {
  Archive& archive = context.archive();
  const SourceFile file = DrawFile(assembly, id);
  RecordWrite write{
      {.collection = Collection::kDesigns, .id = id, .current = MakeVersion(file, id)}};
  write.features = Extract(context, file, write.record.current);
  SavedReconstruction saved = assembly.ToSaved();
  saved.made_with = archive.Stamp(Kind::kSherd);
  saved.by = by;
  saved.at = write.record.current.added_at;
  saved.drawn.sha256 = Checksum(write.record.current);
  for (const SavedStroke& stroke : saved.strokes) saved.drawn.sherds.insert(stroke.sherd);
  {
    const auto lock = archive.LockForWrite();
    std::ignore = RequireFreeDesignId(archive, id);
    if (ListVisible(archive, saved) != saved.drawn.sherds)
      Fail(ErrorKind::kConflict,
           "one of the sherds has just been held or removed, so nothing was saved");
    for (const Record& same :
         archive.WithContent(Collection::kDesigns, write.record.current.original))
      Fail(ErrorKind::kConflict, "this very drawing is stored already{}",
           same.held ? "" : ", as " + same.id);
    archive.KeepOriginal(write.record.current.original, file);
    StoreReconstruction(archive, write, saved);
  }
  UpdateIndexes(archive, Collection::kDesigns, CompactionMode::kQuick, context.task());
}

void RedrawReconstructions(Context& context) {
  Archive& archive = context.archive();
  for (const SavedReconstruction& saved : ListReconstructions(archive)) {
    const auto is_stored = [&](const SavedStroke& it) {
      return archive.Find(it.sherd, Held::kIncluded).has_value();
    };
    if (std::ranges::any_of(saved.strokes, is_stored)) {
      while (!Redraw(context, saved.design)) context.task().ThrowIfCancelled();
      continue;
    }
    // Its drawing shows nothing but removed sherds.
    const auto lock = archive.LockForWrite();
    if (const auto design = archive.Find(saved.design, Held::kIncluded))
      RemoveRecords(archive, {*design});
  }
}

}  // namespace ostraca

#include "cli/mask_folder.h"

#include "base/files.h"
#include "base/text.h"
#include "indexer/walk.h"

namespace ostraca {

std::vector<NamedBytes> ReadMaskFolder(const std::filesystem::path& folder) {
  std::vector<NamedBytes> masks;
  for (const FoundFile& file : Walk({folder}, "")) {
    const bool is_png = AsciiLower(file.path.extension().string()) == ".png" &&
                        !file.path.filename().string().starts_with('.');
    // `segment` writes these pictures beside its masks.
    const bool is_picture =
        file.id.ends_with("-relief") || file.id.ends_with("-curves") || file.id.ends_with("-tray");
    if (is_png && !is_picture) masks.push_back({file.id, ReadFile(file.path)});
  }
  if (masks.empty()) Fail(ErrorKind::kBadInput, "there are no PNG masks in {}", folder.string());
  return masks;
}

}  // namespace ostraca

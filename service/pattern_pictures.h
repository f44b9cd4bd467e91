#pragma once

// Results as PNG files, under names that are safe in any folder.

#include "render/overlay.h"
#include "service/search.h"

namespace ostraca {

// An id as part of one file's name, on any system.
[[nodiscard]] std::string NamePart(const std::string& id);

[[nodiscard]] NamedBytes DrawHeightMap(const NamedObject& object);
// Not for one of the kind `relief`, which has none.
[[nodiscard]] NamedBytes DrawCurves(const NamedObject& object);
// Those of the two that it has.
[[nodiscard]] std::vector<NamedBytes> DrawObject(const NamedObject& object);

// The curves alone, white on black, at kHeightMapMmPerPx.
[[nodiscard]] NamedBytes DrawMask(const NamedObject& object);

[[nodiscard]] NamedBytes DrawTray(const std::string& name, const std::vector<NamedObject>& sherds);

struct HitPictures {
  NamedBytes file;
  Bytes tile;  // For the contact sheet.
};

[[nodiscard]] HitPictures DrawHit(const std::string& query, std::size_t rank, const Match& match,
                                  const Overlay& overlay);

[[nodiscard]] NamedBytes ContactSheet(const NamedObject& query, std::vector<Bytes> tiles);

}  // namespace ostraca

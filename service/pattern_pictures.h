#pragma once

// Objects as PNG files, under names that are safe in any folder.

#include "render/tray.h"
#include "service/figures.h"

namespace ostraca {

[[nodiscard]] NamedBytes DrawHeightMap(const NamedObject& object);
// Not for one of the kind `relief`, which has none.
[[nodiscard]] NamedBytes DrawCurves(const NamedObject& object);
// Those of the two that it has.
[[nodiscard]] std::vector<NamedBytes> DrawObject(const NamedObject& object);

// The curves alone, white on black, at kHeightMapMmPerPx.
[[nodiscard]] NamedBytes DrawMask(const NamedObject& object);

[[nodiscard]] NamedBytes DrawTray(const std::string& name, const std::vector<NamedObject>& sherds);

}  // namespace ostraca

#pragma once

#include "service/assembly.h"

namespace ostraca {

// Storing a reconstruction as a design, and keeping hidden sherds out of its drawing.

// The id as it is stored. Throws kConflict if a design has it, or it is on hold.
[[nodiscard]] std::string RequireFreeDesignId(const Archive& archive, const std::string& name);

// Commits the design and what it was made from together.
void StoreAsDesign(Context& context, const Assembly& assembly, const std::string& id,
                   const std::string& by);

// Draws each reconstructed design again whose sherds have been held, released or removed. It is
// hidden until then, and for as long as none of them is left. Do not hold the write lock.
void RedrawReconstructions(Context& context);

}  // namespace ostraca

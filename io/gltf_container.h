#pragma once

#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "io/format.h"

namespace ostraca {

struct GltfContainer {
  nlohmann::json json;  // An object.
  ByteView binary;      // A GLB file's own buffer.
};

// The parts of a glTF or GLB file. Throws kBadInput.
[[nodiscard]] GltfContainer ParseGltf(Format format, ByteView bytes);

}  // namespace ostraca

#include "features/learned/layers.h"

#include <string>

#include "base/binary.h"
#include "base/files.h"
#include "base/installation.h"

namespace ostraca {

Layers LoadLayers(std::string_view name) {
  return FromBinary<Layers>(std::string(AsText(ReadFile(DataFile(name)))));
}

}  // namespace ostraca

#include "io/gltf_container.h"

#include "base/error.h"
#include "io/binary_cursor.h"

namespace ostraca {

GltfContainer ParseGltf(Format format, ByteView bytes) {
  ByteView binary;
  if (format == Format::kGlb) {
    BinaryCursor cursor(bytes, std::endian::little);
    cursor.Take(8);
    if (cursor.Read<std::uint32_t>() > bytes.size()) {
      Fail(ErrorKind::kBadInput, "ends at byte {}, before its header says; copy it again",
           bytes.size());
    }
    const auto next_chunk = [&] {
      const auto size = cursor.Read<std::uint32_t>();
      cursor.Take(4);  // Its type, which the order of the chunks implies.
      return cursor.Take(size);
    };
    bytes = next_chunk();
    if (cursor.rest().size() >= 8) binary = next_chunk();
  }
  // Deep nesting would overflow the stack of whatever walks the tree.
  const auto shallow = [](int depth, auto /*event*/, auto& /*parsed*/) {
    if (depth > 64) Fail(ErrorKind::kBadInput, "nests its JSON too deeply to be glTF");
    return true;
  };
  auto json = nlohmann::json::parse(AsText(bytes), shallow, /*allow_exceptions=*/false);
  if (!json.is_object()) {
    Fail(ErrorKind::kBadInput, "is cut short or is not glTF: its JSON is broken; export it again");
  }
  return {std::move(json), binary};
}

}  // namespace ostraca

#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

#include "io/source.h"

namespace ostraca {

// Throws kBadInput.
[[noreturn]] void FailDamagedGltf(std::string_view cause);

template <class Item>
[[nodiscard]] const Item& GltfItem(const std::vector<Item>& items, int index) {
  if (index < 0 || index >= std::ssize(items)) FailDamagedGltf("it refers to a part that it lacks");
  return items[static_cast<std::size_t>(index)];
}

// A glTF or GLB file's scenes, meshes and buffers. Throws kBadInput.
[[nodiscard]] tinygltf::Model LoadGltfModel(const SourceFile& file);

// What a primitive holds, whether that is plain, sparse, or compressed by Draco or meshopt.
struct GltfGeometry {
  std::vector<double> positions;  // Three numbers for each vertex.
  std::vector<double> normals;    // Likewise, but only for a plain point cloud that has them.
  std::vector<double> indices;    // Empty if the vertices are used in order.
  int mode = TINYGLTF_MODE_TRIANGLES;
};

// The primitive must have positions. Throws kBadInput.
[[nodiscard]] GltfGeometry ReadGltfGeometry(const tinygltf::Model& model,
                                            const tinygltf::Primitive& primitive);

}  // namespace ostraca

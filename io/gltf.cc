// glTF and GLB: the triangles and points of the default scene, with node transforms applied.

#include <tiny_gltf.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "geometry/limits.h"
#include "io/binary_cursor.h"
#include "io/readers.h"

namespace ostraca {
namespace {

[[noreturn]] void FailDamaged(std::string_view cause) {
  Fail(ErrorKind::kBadInput, "is not sound glTF: {}; export the scan again", cause);
}

void CheckExtensions(const SourceFile& file, Format format) {
  for (const std::string& name : RequiredGltfExtensions(format, file.bytes)) {
    const bool leaves_geometry_alone = name.find("_texture") != std::string::npos ||
                                       name.find("_materials") != std::string::npos ||
                                       name.find("_lights") != std::string::npos;
    if (leaves_geometry_alone || name == "KHR_mesh_quantization") continue;
    Fail(ErrorKind::kBadInput,
         "needs {}, which Ostraca does not read; save it without compression, for example with "
         "`gltfpack -noq -i in.glb -o out.glb` for meshopt, or from Blender as PLY",
         name);
  }
}

// tinygltf takes a plus sign in a file's name for a space.
const NamedBytes* FindSidecar(void* file, const std::string& name) {
  const auto& companions = static_cast<const SourceFile*>(file)->companions;
  const auto found = std::ranges::find_if(companions, [&](const NamedBytes& sidecar) {
    return std::ranges::equal(sidecar.name, name,
                              [](char a, char b) { return a == b || (a == '+' && b == ' '); });
  });
  return found == companions.end() ? nullptr : &*found;
}

tinygltf::Model Load(const SourceFile& file, Format format) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);
  loader.SetFsCallbacks({
      .FileExists = [](const auto& name, void* in) { return FindSidecar(in, name) != nullptr; },
      .ExpandFilePath = [](const std::string& name, void* /*source*/) { return name; },
      .ReadWholeFile =
          [](Bytes* bytes, std::string* /*error*/, const std::string& name, void* source) {
            *bytes = FindSidecar(source, name)->bytes;
            return true;
          },
      .WriteWholeFile = nullptr,
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the callbacks only read it.
      .user_data = const_cast<SourceFile*>(&file),
  });
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(file.bytes.size());
  const bool loaded =
      format == Format::kGlb
          ? loader.LoadBinaryFromMemory(&model, &error, &warning, file.bytes.data(), size)
          : loader.LoadASCIIFromString(&model, &error, &warning, AsText(file.bytes).data(), size,
                                       "");
  if (!loaded) FailDamaged(error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
  return model;
}

template <class Item>
const Item& At(const std::vector<Item>& items, int index) {
  if (index < 0 || index >= std::ssize(items)) FailDamaged("it refers to a part that it lacks");
  return items[static_cast<std::size_t>(index)];
}

template <class Number>
double ReadScaled(BinaryCursor& cursor, bool normalized) {
  const auto value = static_cast<double>(cursor.Read<Number>());
  return normalized ? std::max(value / std::numeric_limits<Number>::max(), -1.0) : value;
}

double ReadComponent(BinaryCursor& cursor, const tinygltf::Accessor& accessor) {
  switch (accessor.componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return ReadScaled<std::int8_t>(cursor, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return ReadScaled<std::uint8_t>(cursor, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return ReadScaled<std::int16_t>(cursor, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return ReadScaled<std::uint16_t>(cursor, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return cursor.Read<std::uint32_t>();
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return cursor.Read<float>();
    default:
      FailDamaged("it has a number type that glTF does not");
  }
}

// Calls `visit(cursor)` with a cursor at each of the accessor's elements.
void ForEachElement(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                    const auto& visit) {
  if (accessor.sparse.isSparse) {
    Fail(ErrorKind::kBadInput,
         "uses sparse accessors, which Ostraca does not read; save it as PLY");
  }
  const tinygltf::BufferView& view = At(model.bufferViews, accessor.bufferView);
  BinaryCursor buffer(At(model.buffers, view.buffer).data, std::endian::little);
  buffer.Take(view.byteOffset);
  BinaryCursor elements(buffer.Take(view.byteLength), std::endian::little);
  elements.Take(accessor.byteOffset);
  const int stride = accessor.ByteStride(view);
  if (stride <= 0) FailDamaged("a buffer's stride is wrong");
  const auto step = static_cast<std::size_t>(stride);
  if (accessor.count > (elements.rest().size() + step - 1) / step) {
    FailDamaged(
        fmt::format("it counts {} elements in a buffer too small for them", accessor.count));
  }
  for (std::size_t i = 0; i < accessor.count; ++i) {
    BinaryCursor element(elements.rest().subspan(i * step), std::endian::little);
    visit(element);
  }
}

std::vector<std::uint64_t> ReadCorners(const tinygltf::Model& model,
                                       const tinygltf::Primitive& primitive, std::uint64_t first,
                                       std::uint64_t count) {
  std::vector<std::uint64_t> corners;
  if (primitive.indices < 0) {
    corners.resize(count);
    std::iota(corners.begin(), corners.end(), first);
    return corners;
  }
  const tinygltf::Accessor& indices = At(model.accessors, primitive.indices);
  ForEachElement(model, indices, [&](BinaryCursor& cursor) {
    const double index = ReadComponent(cursor, indices);
    if (!(index >= 0 && index < static_cast<double>(count))) {
      FailDamaged("a face names a vertex that does not exist");
    }
    corners.push_back(first + static_cast<std::uint64_t>(index));
  });
  return corners;
}

void AddPrimitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                  const Eigen::Affine3d& scene_from_node, RawSurface& surface) {
  const auto position = primitive.attributes.find("POSITION");
  if (position == primitive.attributes.end()) return;
  const tinygltf::Accessor& positions = At(model.accessors, position->second);
  if (positions.type != TINYGLTF_TYPE_VEC3) FailDamaged("its positions are not 3D");
  const std::uint64_t first = surface.points.size();
  ForEachElement(model, positions, [&](BinaryCursor& cursor) {
    Eigen::Vector3d point;
    for (double& value : point) value = ReadComponent(cursor, positions);
    point = scene_from_node * point;
    surface.AddPoint({point.x(), point.y(), point.z()});
  });
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES) return;

  const std::vector<std::uint64_t> corners = ReadCorners(model, primitive, first, positions.count);
  const bool is_list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
  const bool is_fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
  const bool mirrors = scene_from_node.linear().determinant() < 0;
  for (std::size_t i = 2; i < corners.size(); i += is_list ? 3 : 1) {
    std::array triangle{corners[is_fan ? 0 : i - 2], corners[i - 1], corners[i]};
    const bool is_odd_in_strip = !is_list && !is_fan && i % 2 == 1;
    if (is_odd_in_strip != mirrors) std::swap(triangle[0], triangle[1]);
    surface.AddPolygon(triangle);
  }
}

Eigen::Affine3d ParentFromNode(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return Eigen::Affine3d(Eigen::Matrix4d(node.matrix.data()));
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  if (node.translation.size() == 3) transform.translate(Eigen::Vector3d(node.translation.data()));
  if (node.rotation.size() == 4) {
    transform.rotate(Eigen::Quaterniond(node.rotation.data()).normalized());
  }
  if (node.scale.size() == 3) transform.scale(Eigen::Vector3d(node.scale.data()));
  return transform;
}

using MeshInstance = std::pair<const tinygltf::Mesh*, Eigen::Affine3d>;

std::vector<MeshInstance> ListInstances(const tinygltf::Model& model) {
  std::vector<MeshInstance> instances;
  if (model.scenes.empty()) {
    for (const tinygltf::Mesh& mesh : model.meshes) {
      instances.emplace_back(&mesh, Eigen::Affine3d::Identity());
    }
    return instances;
  }
  std::vector<std::pair<int, Eigen::Affine3d>> queue;
  for (const int root : At(model.scenes, std::max(model.defaultScene, 0)).nodes) {
    queue.emplace_back(root, Eigen::Affine3d::Identity());
  }
  for (std::size_t i = 0; i < queue.size(); ++i) {
    if (queue.size() > model.nodes.size()) FailDamaged("its nodes do not form a tree");
    const tinygltf::Node& node = At(model.nodes, queue[i].first);
    const Eigen::Affine3d scene_from_node = queue[i].second * ParentFromNode(node);
    if (node.mesh >= 0) instances.emplace_back(&At(model.meshes, node.mesh), scene_from_node);
    for (const int child : node.children) queue.emplace_back(child, scene_from_node);
  }
  return instances;
}

// A small file can instance one mesh many times, so totals are checked before anything is copied.
void CheckTotals(const tinygltf::Model& model, const std::vector<MeshInstance>& instances) {
  std::uint64_t points = 0;
  std::uint64_t corners = 0;
  for (const auto& [mesh, transform] : instances) {
    for (const tinygltf::Primitive& primitive : mesh->primitives) {
      if (!primitive.attributes.contains("POSITION")) continue;
      points += At(model.accessors, primitive.attributes.at("POSITION")).count;
      if (primitive.indices >= 0) corners += At(model.accessors, primitive.indices).count;
      CheckStatedCount(points, kMaxPoints, "points");
      CheckStatedCount(corners / 3, kMaxFaces, "faces");
    }
  }
}

}  // namespace

RawSurface ReadGltf(const SourceFile& file) {
  const Format format = DetectFormat(file.name);
  CheckExtensions(file, format);
  const tinygltf::Model model = Load(file, format);
  const std::vector<MeshInstance> instances = ListInstances(model);
  CheckTotals(model, instances);
  RawSurface surface;
  for (const auto& [mesh, scene_from_node] : instances) {
    for (const tinygltf::Primitive& primitive : mesh->primitives) {
      AddPrimitive(model, primitive, scene_from_node, surface);
    }
  }
  return surface;
}

}  // namespace ostraca

// glTF and GLB: the triangles and points of the default scene, with node transforms applied.

#include <Eigen/Geometry>
#include <algorithm>
#include <utility>

#include "geometry/limits.h"
#include "io/gltf_model.h"
#include "io/readers.h"

namespace ostraca {
namespace {

void AddGeometry(const GltfGeometry& geometry, const Eigen::Affine3d& scene_from_node,
                 RawSurface& surface) {
  const std::uint64_t first = surface.points.size();
  const std::size_t count = geometry.positions.size() / 3;
  for (std::size_t i = 0; i < count; ++i) {
    const Eigen::Vector3d point = scene_from_node * Eigen::Vector3d(&geometry.positions[3 * i]);
    surface.AddPoint({point.x(), point.y(), point.z()});
  }
  for (std::size_t i = 0; i < geometry.normals.size(); i += 3) {
    const Eigen::Vector3d normal = scene_from_node.linear() * Eigen::Vector3d(&geometry.normals[i]);
    surface.AddNormal({normal.x(), normal.y(), normal.z()});
  }
  if (geometry.mode < TINYGLTF_MODE_TRIANGLES) return;

  const auto corner = [&](std::size_t i) -> std::uint64_t {
    if (geometry.indices.empty()) return first + i;
    if (!(geometry.indices[i] >= 0 && geometry.indices[i] < static_cast<double>(count)))
      FailDamagedGltf("a face names a vertex that does not exist");
    return first + static_cast<std::uint64_t>(geometry.indices[i]);
  };
  const std::size_t corners = geometry.indices.empty() ? count : geometry.indices.size();
  const bool is_list = geometry.mode == TINYGLTF_MODE_TRIANGLES;
  const bool is_fan = geometry.mode == TINYGLTF_MODE_TRIANGLE_FAN;
  const bool mirrors = scene_from_node.linear().determinant() < 0;
  for (std::size_t i = 2; i < corners; i += is_list ? 3 : 1) {
    std::array triangle{corner(is_fan ? 0 : i - 2), corner(i - 1), corner(i)};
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
  for (const int root : GltfItem(model.scenes, std::max(model.defaultScene, 0)).nodes) {
    queue.emplace_back(root, Eigen::Affine3d::Identity());
  }
  for (std::size_t i = 0; i < queue.size(); ++i) {
    if (queue.size() > model.nodes.size()) FailDamagedGltf("its nodes do not form a tree");
    const tinygltf::Node& node = GltfItem(model.nodes, queue[i].first);
    const Eigen::Affine3d scene_from_node = queue[i].second * ParentFromNode(node);
    if (node.mesh >= 0) instances.emplace_back(&GltfItem(model.meshes, node.mesh), scene_from_node);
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
      points += GltfItem(model.accessors, primitive.attributes.at("POSITION")).count;
      if (primitive.indices >= 0) corners += GltfItem(model.accessors, primitive.indices).count;
      CheckStatedCount(points, kMaxPoints, "points");
      CheckStatedCount(corners / 3, kMaxFaces, "faces");
    }
  }
}

}  // namespace

RawSurface ReadGltf(const SourceFile& file) {
  const tinygltf::Model model = LoadGltfModel(file);
  const std::vector<MeshInstance> instances = ListInstances(model);
  CheckTotals(model, instances);
  RawSurface surface{.mm_per_unit = Millimetres(Units::kM)};
  for (const auto& [mesh, scene_from_node] : instances) {
    for (const tinygltf::Primitive& primitive : mesh->primitives) {
      if (primitive.attributes.contains("POSITION"))
        AddGeometry(ReadGltfGeometry(model, primitive), scene_from_node, surface);
    }
  }
  return surface;
}

}  // namespace ostraca

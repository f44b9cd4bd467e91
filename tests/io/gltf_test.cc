#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <opencv2/core.hpp>

#include "base/json.h"
#include "geometry/point_cloud.h"
#include "io/readers.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

struct Sample {
  RawSurface mesh =
      SimulateSherd(SimulateDesign(1), 1, {.face = {.min_area_mm2 = 40, .max_area_mm2 = 50}})
          .surface;
  PointCloud positions;
  Json gltf = Json::parse(R"({"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
      "accessors": [{"componentType": 5126, "type": "VEC3"}, {"componentType": 5125, "type": "SCALAR"}]})");

  Sample() {
    for (const FilePoint& point : mesh.points) positions.emplace_back(cv::Vec3d(point.data()));
    gltf["accessors"][0]["count"] = positions.size();
    gltf["accessors"][1]["count"] = 3 * mesh.faces.size();
  }

  // Returns the number of the new buffer, which is also its view's.
  std::size_t AddView(const auto& items) {
    const ByteView bytes(reinterpret_cast<const std::uint8_t*>(items.data()),
                         items.size() * sizeof(items[0]));
    const std::size_t number = gltf["buffers"].size();
    gltf["buffers"].push_back({{"byteLength", bytes.size()},
                               {"uri", "data:application/octet-stream;base64," + ToBase64(bytes)}});
    gltf["bufferViews"].push_back({{"buffer", number}, {"byteLength", bytes.size()}});
    return number;
  }

  [[nodiscard]] RawSurface Read() const { return ReadSurface({"a.gltf", ToBytes(gltf.dump())}); }

  // Compression may reorder vertices and faces, so this compares what does not depend on that.
  void CheckRead() const {
    const auto moment = [](const RawSurface& surface) {
      cv::Vec3d sum;
      for (const Triangle& face : surface.faces) {
        for (const std::uint32_t corner : face)
          sum += cv::Vec3d(surface.points[corner].data())
                     .mul(cv::Vec3d(surface.points[corner].data()));
      }
      return sum;
    };
    const RawSurface read = Read();
    CHECK(read.faces.size() == mesh.faces.size());
    CHECK(cv::norm(moment(read) - moment(mesh)) < 1e-3 * cv::norm(moment(mesh)));
    CHECK(cv::norm(WindingDirection(read) - WindingDirection(mesh)) < 1e-3);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Sample, "glTF with Draco is read") {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(static_cast<int>(mesh.faces.size()));
  const int attribute =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (draco::FaceIndex i(0); const auto& [a, b, c] : mesh.faces)
    builder.SetAttributeValuesForFace(attribute, i++, &positions[a], &positions[b], &positions[c]);
  draco::Encoder encoder;
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 16);
  draco::EncoderBuffer packed;
  REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  gltf["extensionsRequired"] = {"KHR_draco_mesh_compression"};
  Json& extension = gltf["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"];
  extension = {{"bufferView", AddView(*packed.buffer())}, {"attributes", {{"POSITION", 0}}}};
  CheckRead();
  gltf["bufferViews"][0]["byteLength"] = 40;
  CHECK_REFUSED(Read(), "Draco data is broken");
}

TEST_CASE_FIXTURE(Sample, "glTF with meshopt is read") {
  const auto add = [&](std::size_t accessor, const Bytes& packed, const char* mode,
                       std::size_t stride) {
    const std::size_t view = AddView(packed);
    const Json count = gltf["accessors"][accessor]["count"];
    gltf["accessors"][accessor]["bufferView"] = view;
    gltf["bufferViews"][view] = {{"buffer", 2}, {"byteLength", stride * count.get<std::size_t>()}};
    gltf["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = {
        {"buffer", view},
        {"byteLength", packed.size()},
        {"byteStride", stride},
        {"count", count},
        {"mode", mode}};
  };
  Bytes packed(1'000'000);
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(),
                                           positions.size(), 12));
  add(0, packed, "ATTRIBUTES", 12);
  packed.resize(1'000'000);
  packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), mesh.faces[0].data(),
                                          3 * mesh.faces.size()));
  add(1, packed, "TRIANGLES", 4);
  gltf["buffers"].push_back({{"byteLength", 1'000'000}});
  gltf["extensionsRequired"] = {"EXT_meshopt_compression"};
  CheckRead();
  gltf["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 2'000'000'000;
  CHECK_REFUSED(Read(), "meshopt counts are wrong");
}

TEST_CASE_FIXTURE(Sample, "a sparse accessor replaces the vertices that it lists") {
  const std::vector<std::uint16_t> places{3, 40};
  const PointCloud right{std::exchange(positions[3], {90, 0, 0}),
                         std::exchange(positions[40], {0, 90, 0})};
  gltf["accessors"][0]["bufferView"] = AddView(positions);
  gltf["accessors"][1]["bufferView"] = AddView(mesh.faces);
  Json sparse{{"count", 2},
              {"indices", {{"bufferView", AddView(places)}, {"componentType", 5123}}}};
  sparse["values"]["bufferView"] = AddView(right);
  gltf["accessors"][0]["sparse"] = sparse;
  CheckRead();
  gltf["accessors"][0]["count"] = 20;
  CHECK_REFUSED(Read(), "does not exist");
}

}  // namespace ostraca

#include "tests/support/forms.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "io/writers.h"

namespace ostraca {
namespace {

// `row` takes x, y, z and the row's number, counted from 1.
std::string Rows(const RawSurface& surface, const char* row) {
  std::string text;
  for (int number = 1; const auto& [x, y, z] : surface.points)
    text += fmt::format(fmt::runtime(row), x, y, z, number++);
  return text;
}

std::string Faces(const RawSurface& mesh, const char* row, std::int64_t first) {
  std::string text;
  for (const auto& [a, b, c] : mesh.faces)
    text += fmt::format(fmt::runtime(row), a + first, b + first, c + first);
  return text;
}

std::string WithCommas(std::string text) {
  std::ranges::replace(text, '.', ',');
  return text;
}

std::string Utf16(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

template <class Number>
std::string Raw(auto value, std::endian order = std::endian::little) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(static_cast<Number>(value));
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return {bytes.begin(), bytes.end()};
}

std::string BigEndianPly(const RawSurface& mesh) {
  constexpr std::endian kBig = std::endian::big;
  std::string file = fmt::format(
      "ply\r\nformat binary_big_endian 1.0\r\ncomment faces first\r\nelement face {}\r\nproperty "
      "uchar flags\r\n"
      "property list uchar int vertex_index\r\nelement vertex {}\r\nproperty double z\r\nproperty "
      "uchar red\r\n"
      "property double x\r\nproperty double y\r\nend_header\r\n",
      mesh.faces.size(), mesh.points.size());
  for (const auto& [a, b, c] : mesh.faces)
    file += "\n\3" + Raw<int>(a, kBig) + Raw<int>(b, kBig) + Raw<int>(c, kBig);
  for (const auto& [x, y, z] : mesh.points)
    file += Raw<double>(z, kBig) + "r" + Raw<double>(x, kBig) + Raw<double>(y, kBig);
  return file;
}

std::string Stl(const RawSurface& mesh, bool is_binary) {
  std::string file = is_binary
                         ? fmt::format("{:80}", "solid, but binary") + Raw<int>(mesh.faces.size())
                         : "solid sherd\n";
  for (const Triangle& face : mesh.faces) {
    file += is_binary ? std::string(12, '\0') : "facet normal 0 0 0\n outer loop\n";
    for (const std::uint32_t corner : face) {
      const auto& [x, y, z] = mesh.points[corner];
      file += is_binary ? Raw<float>(x) + Raw<float>(y) + Raw<float>(z)
                        : fmt::format("  vertex {:e} {:e} {:e}\n", x, y, z);
    }
    file += is_binary ? std::string(2, '\0') : " endloop\nendfacet\n";
  }
  return is_binary ? file : file + "endsolid sherd\n";
}

// In metres, after a parent node has turned it a quarter about x and a child node has scaled it.
std::pair<std::string, std::string> Gltf(const RawSurface& mesh, const std::string& uri) {
  std::string buffer;
  for (const auto& [x, y, z] : mesh.points)
    buffer += Raw<float>(x) + Raw<float>(z) + Raw<float>(-y);
  const std::size_t split = buffer.size();
  for (const auto& [a, b, c] : mesh.faces) buffer += Raw<int>(a) + Raw<int>(b) + Raw<int>(c);
  std::string json = fmt::format(
      R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
      "nodes": [{{"rotation": [0.70710678, 0, 0, 0.70710678], "children": [1]}}, {{"scale": [0.001, 0.001, 0.001], "mesh": 0}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
      "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {}, "type": "VEC3"}},
                    {{"bufferView": 1, "componentType": 5125, "count": {}, "type": "SCALAR"}}],
      "bufferViews": [{{"buffer": 0, "byteLength": {}}}, {{"buffer": 0, "byteOffset": {}, "byteLength": {}}}],
      "buffers": [{{{}"byteLength": {}}}]}})",
      mesh.points.size(), 3 * mesh.faces.size(), split, split, buffer.size() - split,
      uri.empty() ? "" : R"("uri": ")" + uri + R"(", )", buffer.size());
  json.resize((json.size() + 3) / 4 * 4, ' ');
  return {json, buffer};
}

std::string Glb(const RawSurface& mesh) {
  const auto [json, buffer] = Gltf(mesh, "");
  return "glTF" + Raw<int>(2) + Raw<int>(28 + json.size() + buffer.size()) + Raw<int>(json.size()) +
         "JSON" + json + Raw<int>(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

Form Text(const std::string& what, const std::string& name, const std::string& text) {
  return {what, {name, ToBytes(text)}};
}

}  // namespace

std::vector<Form> PointForms(const RawSurface& surface) {
  const auto rows = [&](const char* row) { return Rows(surface, row); };
  const std::string plain = rows("{:.4f} {:.4f} {:.4f}\n");
  return {
      Text("plain", "a.xyz", plain),
      Text("no last line break", "a.xyz", plain.substr(0, plain.size() - 1)),
      Text("tabs, CRLF, a mark and capitals", "A.XYZ",
           "\xEF\xBB\xBF" + rows("{:.4f}\t{:.4f}\t{:.4f}\r\n")),
      Text("UTF-16", "a.txt", Utf16(rows("{:.4f}\t{:.4f}\t{:.4f}\r\n"))),
      Text("a title, comments and blank lines", "a.asc",
           "Sherd 12, scan 3 of 4\n# by the scanner\n\n" + rows("  {:.4f}  {:.4f}  {:.4f} \n\n")),
      Text("a count and colours", "a.pts",
           fmt::format("{}\n", surface.points.size()) +
               rows("{:.4f} {:.4f} {:.4f} -870 200 160 90\n")),
      Text("exponents and normals", "a.xyz", rows("{:+.7e} {:+.7e} {:+.7e} 0.0 0.0 1.0\n")),
      Text("a header", "a.csv", "X,Y,Z\n" + rows("{:.4f},{:.4f},{:.4f}\n")),
      Text("quotes and named columns", "a.csv",
           "\"id\",\"z\",\"x\",\"y\"\r\n" +
               rows("\"p{3}\",\"{2:.4f}\",\"{0:.4f}\",\"{1:.4f}\"\r\n")),
      Text("running numbers", "a.txt", rows("{3}, {0:.4f}, {1:.4f}, {2:.4f}\n")),
      Text("semicolons", "a.csv", rows("{:.4f};{:.4f};{:.4f};\n")),
      Text("decimal commas and semicolons", "a.csv",
           "x;y;z\n" + WithCommas(rows("{:.4f};{:.4f};{:.4f}\n"))),
      Text("decimal commas and spaces", "a.xyz", WithCommas(plain)),
      Text("stray NaN", "a.xyz", "nan nan nan\n" + plain + "1.0 NaN 2.0\n"),
  };
}

std::vector<Form> MeshForms(const RawSurface& mesh) {
  const std::string points = Rows(mesh, "{:.5f} {:.5f} {:.5f}\n");
  const std::string faces = Faces(mesh, "3 {} {} {}\n", 0);
  const auto count = std::ssize(mesh.points);
  const auto [json, buffer] = Gltf(mesh, "a%20b.bin");
  return {
      {"binary PLY", {"a.ply", EncodePly(mesh)}},
      Text("big-endian PLY in another order, whose data starts with a line break", "a.ply",
           BigEndianPly(mesh)),
      Text("text PLY", "a.ply",
           fmt::format("ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float "
                       "y\nproperty float z\n"
                       "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                       count, mesh.faces.size()) +
               points + faces),
      Text("OBJ with colours and a missing material", "a.obj",
           "mtllib gone.mtl\n" + Rows(mesh, "v {:.5f} {:.5f} {:.5f} 0.8 0.6 0.4\r\n") + "vt 0 0\n" +
               Faces(mesh, "f {}/1 {}/1 {}/1\r\n", 1)),
      Text("OBJ with negative indices", "a.obj",
           Rows(mesh, "v {:.5f} {:.5f} {:.5f}\n") + Faces(mesh, "f {} {} {}\n", -count)),
      Text("OFF", "a.off",
           fmt::format("OFF\n# a sherd\n{} {} 0\n", count, mesh.faces.size()) + points + faces),
      Text("OFF with its counts against the keyword", "a.off",
           fmt::format("OFF{} {} 0\n", count, mesh.faces.size()) + points + faces),
      Text("binary STL", "a.STL", Stl(mesh, true)),
      Text("text STL", "a.stl", Stl(mesh, false)),
      {"glTF", {"a.gltf", ToBytes(json), {{"a b.bin", ToBytes(buffer)}}}, 1000},
      {"GLB", {"a.glb", ToBytes(Glb(mesh))}, 1000},
  };
}

}  // namespace ostraca

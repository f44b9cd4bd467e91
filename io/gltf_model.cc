#include "io/gltf_model.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "io/binary_cursor.h"
#include "io/format.h"
#include "io/gltf_container.h"

namespace ostraca {
namespace {

constexpr const char* kDraco = "KHR_draco_mesh_compression";
constexpr const char* kMeshopt = "EXT_meshopt_compression";

void CheckExtensions(const nlohmann::json& required) {
  for (const std::string name : required) {
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (has("_texture") || has("_materials") || has("_lights") || name == "KHR_mesh_quantization" ||
        name == kDraco || name == kMeshopt)
      continue;
    Fail(ErrorKind::kBadInput,
         "needs the glTF extension {:.100}, which Ostraca does not read; open it in the program "
         "that made it, and save it as PLY",
         Printable(name));
  }
}

// A buffer that only stands in for meshopt's output has no data.
Bytes LoadBuffer(const nlohmann::json& buffer, ByteView own, const SourceFile& file) {
  if (!buffer.contains("uri")) return {own.begin(), own.end()};
  const auto& uri = buffer["uri"].get_ref<const std::string&>();
  if (uri.starts_with("data:")) return FromBase64(uri.substr(uri.find(',') + 1));
  const auto sidecar = std::ranges::find(file.companions, GltfFileName(uri), &NamedBytes::name);
  if (sidecar == file.companions.end())
    Fail(ErrorKind::kBadInput, "needs {:.200} beside it", Printable(uri));
  CheckFinished(sidecar->bytes);
  return sidecar->bytes;
}

ByteView Slice(const tinygltf::Model& model, int buffer, std::size_t offset, std::size_t size) {
  BinaryCursor cursor(GltfItem(model.buffers, buffer).data, std::endian::little);
  cursor.Take(offset);
  return cursor.Take(size);
}

int IntMember(const tinygltf::Value& object, const char* name) {
  return object.Has(name) && object.Get(name).IsNumber() ? object.Get(name).GetNumberAsInt() : 0;
}

Bytes DecodeMeshopt(const tinygltf::Model& model, const tinygltf::Value& extension) {
  const auto number = [&](const char* name) {
    return std::size_t{static_cast<unsigned>(IntMember(extension, name))};
  };
  const auto is = [&](const char* name, const char* value) {
    return extension.Has(name) && extension.Get(name).Get<std::string>() == value;
  };
  const ByteView packed =
      Slice(model, IntMember(extension, "buffer"), number("byteOffset"), number("byteLength"));
  const std::size_t count = number("count");
  const std::size_t stride = number("byteStride");
  const bool is_vertices = is("mode", "ATTRIBUTES");
  const bool is_triangles = is("mode", "TRIANGLES");
  const bool is_octahedral = is("filter", "OCTAHEDRAL");
  // The library asserts these. Its codecs shrink nothing by more than 64 times.
  const bool is_sound = is_vertices
                            ? stride % 4 == 0 && stride <= (is_octahedral ? 8 : 256)
                            : (stride == 2 || stride == 4) && (!is_triangles || count % 3 == 0);
  if (!is_sound || count * stride == 0 || count * stride > 100 * packed.size())
    FailDamagedGltf("its meshopt counts are wrong");
  Bytes plain(count * stride);
  const auto decode =
      is_vertices ? meshopt_decodeVertexBuffer
      : is_triangles
          ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
          : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
  if (decode(plain.data(), count, stride, packed.data(), packed.size()) != 0)
    FailDamagedGltf("its meshopt data is broken");
  if (is_vertices && is_octahedral) meshopt_decodeFilterOct(plain.data(), count, stride);
  if (is_vertices && is("filter", "EXPONENTIAL"))
    meshopt_decodeFilterExp(plain.data(), count, stride);
  return plain;
}

// `storage` holds the bytes if they had to be decoded.
ByteView ViewBytes(const tinygltf::Model& model, int index, Bytes& storage) {
  const tinygltf::BufferView& view = GltfItem(model.bufferViews, index);
  const auto compressed = view.extensions.find(kMeshopt);
  if (compressed == view.extensions.end())
    return Slice(model, view.buffer, view.byteOffset, view.byteLength);
  return storage = DecodeMeshopt(model, compressed->second);
}

// Calls `use` with a zero of the accessor's number type.
double WithComponentType(const tinygltf::Accessor& accessor, const auto& use) {
  switch (accessor.componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return use(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return use(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return use(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return use(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return use(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return use(float{});
    default:
      FailDamagedGltf("it has a number type that glTF does not");
  }
}

void Normalize(const tinygltf::Accessor& accessor, std::vector<double>& values) {
  if (!accessor.normalized || accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) return;
  const double most = WithComponentType(
      accessor, []<class Number>(Number) -> double { return std::numeric_limits<Number>::max(); });
  for (double& value : values) value = std::max(value / most, -1.0);
}

// `width` numbers for each element, as they are stored.
std::vector<double> ReadDense(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                              std::size_t width) {
  Bytes storage;
  BinaryCursor elements(ViewBytes(model, accessor.bufferView, storage), std::endian::little);
  elements.Take(accessor.byteOffset);
  const int stride = accessor.ByteStride(GltfItem(model.bufferViews, accessor.bufferView));
  if (stride <= 0) FailDamagedGltf("a buffer's stride is wrong");
  const auto step = static_cast<std::size_t>(stride);
  if (accessor.count > (elements.rest().size() + step - 1) / step) {
    FailDamagedGltf(
        fmt::format("it counts {} elements in a buffer too small for them", accessor.count));
  }
  std::vector<double> values;
  values.reserve(accessor.count * width);
  for (std::size_t i = 0; i < accessor.count; ++i) {
    BinaryCursor element(elements.rest().subspan(i * step), std::endian::little);
    const auto read = [&]<class Number>(Number) -> double { return element.Read<Number>(); };
    for (std::size_t part = 0; part < width; ++part)
      values.push_back(WithComponentType(accessor, read));
  }
  return values;
}

// A sparse accessor lists the elements that differ from its view's, or from zero.
std::vector<double> ReadSparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                               std::size_t width) {
  tinygltf::Accessor part = accessor;
  part.count = static_cast<std::size_t>(accessor.sparse.count);
  part.bufferView = accessor.sparse.values.bufferView;
  part.byteOffset = static_cast<std::size_t>(accessor.sparse.values.byteOffset);
  const std::vector<double> changed = ReadDense(model, part, width);
  part.type = TINYGLTF_TYPE_SCALAR;
  part.componentType = accessor.sparse.indices.componentType;
  part.bufferView = accessor.sparse.indices.bufferView;
  part.byteOffset = static_cast<std::size_t>(accessor.sparse.indices.byteOffset);
  if (accessor.bufferView < 0 && accessor.count > 100 * part.count)
    FailDamagedGltf("nearly all of its positions are missing");
  std::vector<double> values = accessor.bufferView < 0 ? std::vector<double>(accessor.count * width)
                                                       : ReadDense(model, accessor, width);
  for (std::size_t i = 0; const double place : ReadDense(model, part, 1)) {
    if (!(place >= 0 && place < static_cast<double>(accessor.count)))
      FailDamagedGltf("a sparse accessor names an element that does not exist");
    std::copy_n(&changed[width * i++], width, &values[width * static_cast<std::size_t>(place)]);
  }
  return values;
}

std::vector<double> ReadAccessor(const tinygltf::Model& model, int index, int type) {
  const tinygltf::Accessor& accessor = GltfItem(model.accessors, index);
  if (accessor.type != type) FailDamagedGltf("its positions or indices have the wrong shape");
  const std::size_t width = type == TINYGLTF_TYPE_VEC3 ? 3 : 1;
  std::vector<double> values =
      (accessor.sparse.isSparse ? ReadSparse : ReadDense)(model, accessor, width);
  Normalize(accessor, values);
  return values;
}

GltfGeometry DecodeDraco(const tinygltf::Model& model, const tinygltf::Value& extension,
                         const tinygltf::Accessor& accessor) {
  Bytes storage;
  const std::string_view packed =
      AsText(ViewBytes(model, IntMember(extension, "bufferView"), storage));
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
  if (!decoded.ok()) FailDamagedGltf("its Draco data is broken");
  const draco::PointCloud& cloud = *decoded.value();
  const draco::PointAttribute* positions =
      cloud.GetNamedAttribute(draco::GeometryAttribute::POSITION);
  if (positions == nullptr) FailDamagedGltf("its Draco data has no positions");
  GltfGeometry geometry{.positions = std::vector<double>(std::size_t{3} * cloud.num_points())};
  for (draco::PointIndex i(0); i < cloud.num_points(); ++i) {
    if (!positions->ConvertValue(positions->mapped_index(i), 3,
                                 &geometry.positions[std::size_t{3} * i.value()]))
      FailDamagedGltf("its Draco positions are broken");
  }
  if (!positions->normalized()) Normalize(accessor, geometry.positions);
  const auto* mesh = dynamic_cast<const draco::Mesh*>(&cloud);
  for (draco::FaceIndex i(0); mesh != nullptr && i < mesh->num_faces(); ++i) {
    for (const draco::PointIndex& corner : mesh->face(i))
      geometry.indices.push_back(corner.value());
  }
  if (geometry.indices.empty()) geometry.mode = TINYGLTF_MODE_POINTS;
  return geometry;
}

}  // namespace

void FailDamagedGltf(std::string_view cause) {
  Fail(ErrorKind::kBadInput, "is not sound glTF: {}; export the scan again", cause);
}

// tinygltf gets the structure alone: it refuses buffers and indices that compression leaves empty.
tinygltf::Model LoadGltfModel(const SourceFile& file) try {
  auto [json, binary] = ParseGltf(DetectFormat(file.name), file.bytes);
  CheckExtensions(json["extensionsRequired"]);
  nlohmann::json structure;
  for (const char* member :
       {"asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews"}) {
    if (json.contains(member)) structure[member] = std::move(json[member]);
  }
  for (nlohmann::json& mesh : structure["meshes"]) {
    for (nlohmann::json& primitive : mesh["primitives"]) {
      primitive.erase("targets");
      if (primitive.contains("extensions") && primitive["extensions"].contains(kDraco))
        primitive.erase("indices");
    }
  }
  const std::string text = structure.dump();
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), ""))
    FailDamagedGltf(error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
  if (json["buffers"].size() > 10'000) FailDamagedGltf("it has too many buffers");
  for (const nlohmann::json& buffer : json["buffers"])
    model.buffers.emplace_back().data = LoadBuffer(buffer, std::exchange(binary, {}), file);
  return model;
} catch (const nlohmann::json::exception&) {
  FailDamagedGltf("a member of its JSON has the wrong type");
} catch (const Error& error) {
  if (error.kind() != ErrorKind::kUsage) throw;
  FailDamagedGltf("an embedded buffer is not Base64");
}

GltfGeometry ReadGltfGeometry(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  const int positions = primitive.attributes.at("POSITION");
  if (const auto draco = primitive.extensions.find(kDraco); draco != primitive.extensions.end())
    return DecodeDraco(model, draco->second, GltfItem(model.accessors, positions));
  GltfGeometry geometry{.positions = ReadAccessor(model, positions, TINYGLTF_TYPE_VEC3),
                        .mode = primitive.mode};
  if (primitive.mode >= TINYGLTF_MODE_TRIANGLES) {
    if (primitive.indices >= 0)
      geometry.indices = ReadAccessor(model, primitive.indices, TINYGLTF_TYPE_SCALAR);
  } else if (primitive.attributes.contains("NORMAL")) {
    geometry.normals = ReadAccessor(model, primitive.attributes.at("NORMAL"), TINYGLTF_TYPE_VEC3);
  }
  return geometry;
}

}  // namespace ostraca

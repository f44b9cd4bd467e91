// The part of format.h that looks into a glTF file's JSON.

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "io/binary_cursor.h"
#include "io/format.h"

namespace ostraca {
namespace {

// A top-level list of the file's JSON; empty if there is none.
nlohmann::json ParseList(Format format, ByteView bytes, const char* name) {
  if (format == Format::kGlb) {
    constexpr std::size_t kJsonStart = 20;
    if (bytes.size() < kJsonStart) Fail(ErrorKind::kBadInput, "is cut short; copy it again");
    BinaryCursor header(bytes.subspan(8), std::endian::little);
    const auto stated_size = header.Read<std::uint32_t>();
    const auto json_size = header.Read<std::uint32_t>();
    if (stated_size > bytes.size() || json_size > bytes.size() - kJsonStart) {
      Fail(ErrorKind::kBadInput, "ends at byte {}, before its header says; copy it again",
           bytes.size());
    }
    bytes = bytes.subspan(kJsonStart, json_size);
  }
  // Deep nesting would overflow the stack of whatever walks the tree.
  const auto shallow = [](int depth, auto /*event*/, auto& /*parsed*/) {
    if (depth > 64) Fail(ErrorKind::kBadInput, "nests its JSON too deeply to be glTF");
    return true;
  };
  const auto json = nlohmann::json::parse(AsText(bytes), shallow, /*allow_exceptions=*/false);
  if (!json.is_object()) {
    Fail(ErrorKind::kBadInput, "is cut short or is not glTF: its JSON is broken; export it again");
  }
  return json.contains(name) && json[name].is_array() ? json[name] : nlohmann::json::array();
}

// The URIs of the "buffers" or "images" that are not embedded.
std::vector<std::string> ExternalUris(Format format, ByteView bytes, const char* list) {
  std::vector<std::string> uris;
  for (const nlohmann::json& item : ParseList(format, bytes, list)) {
    if (!item.contains("uri") || !item["uri"].is_string()) continue;
    const auto& uri = item["uri"].get_ref<const std::string&>();
    if (!uri.starts_with("data:")) uris.push_back(uri);
  }
  return uris;
}

}  // namespace

std::vector<std::string> SidecarNames(Format format, ByteView bytes) {
  std::vector<std::string> names;
  if (!IsGltf(format)) return names;
  for (const std::string& uri : ExternalUris(format, bytes, "buffers")) {
    const std::string name = UnescapeUri(uri);
    const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == ".." ||
        uri.find("://") != std::string::npos) {
      Fail(ErrorKind::kBadInput, "refers to {}, outside its own folder; export it as one GLB file",
           uri);
    }
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

std::vector<std::string> GltfImageNames(Format format, ByteView bytes) {
  std::vector<std::string> names = ExternalUris(format, bytes, "images");
  for (std::string& name : names) {
    // Some exporters do not escape a percent sign.
    if (!UnescapeUri(name).empty()) name = UnescapeUri(name);
  }
  return names;
}

std::vector<std::string> RequiredGltfExtensions(Format format, ByteView bytes) {
  std::vector<std::string> names;
  for (const nlohmann::json& name : ParseList(format, bytes, "extensionsRequired")) {
    if (name.is_string()) names.push_back(name.get<std::string>());
  }
  return names;
}

}  // namespace ostraca

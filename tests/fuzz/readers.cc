// The libFuzzer entry point for the file readers; see tools/fuzz. An input's first byte selects the
// reader, and the rest is the file. Any failure but an Error is a bug.

#include "io/readers.h"

#include <array>
#include <tuple>

#include "base/error.h"
#include "io/image.h"
#include "io/table.h"

namespace ostraca {
namespace {

void Read(std::size_t reader, ByteView bytes) {
  constexpr std::array kNames{"a.xyz", "a.csv", "a.ply",  "a.obj",
                              "a.stl", "a.off", "a.gltf", "a.glb"};
  if (reader < kNames.size()) {
    const SourceFile file{kNames.at(reader), {bytes.begin(), bytes.end()}};
    std::ignore = SidecarNames(DetectFormat(file.name), bytes);
    std::ignore = ReadSurface(file);
  } else if (reader == 8 || reader > 10) {
    const char* const name = reader == 8 ? "a.png" : (reader == 11 ? "a.svg" : "a.pdf");
    std::ignore = ReadImage({name, {bytes.begin(), bytes.end()}}, {.max_pixels = 3'000'000});
  } else if (reader == 9) {
    std::ignore = ReadWholeTable(bytes, {"id"});
    std::ignore = ReadColumns(bytes, {{"id"}, {"design"}});
  } else {
    std::ignore = ReadVertexList(bytes);
  }
}

}  // namespace
}  // namespace ostraca

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return -1;
  try {
    ostraca::Read(data[0] % 13U, {data + 1, size - 1});
  } catch (const ostraca::Error&) {  // NOLINT(bugprone-empty-catch)
    // Rejecting the input is correct.
  }
  return 0;
}

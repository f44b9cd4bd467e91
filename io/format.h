#pragma once

// What can be told of a file without parsing it. None of this needs the readers' libraries.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "io/source.h"

namespace ostraca {

enum class Format {
  kPoints,
  kTable,  // .txt and .csv: points, or as likely notes or a catalogue.
  kPly,
  kObj,
  kStl,
  kOff,
  kGltf,
  kGlb,
  kPng,
  kTiff,
  kJpeg,
};

[[nodiscard]] constexpr bool IsImage(Format format) { return format >= Format::kPng; }
[[nodiscard]] constexpr bool IsGltf(Format format) {
  return format == Format::kGltf || format == Format::kGlb;
}

// The format that the name's ending stands for. Throws kNotAScan if there is none, or if the name
// is that of a hidden or helper file.
[[nodiscard]] Format FormatOf(std::string_view file_name);

// As FormatOf, and throws kNotAScan if no file of that format can join the collection.
[[nodiscard]] Format FormatFor(Collection collection, std::string_view file_name);

inline constexpr std::size_t kMagicBytes = 4096;

// Refuses a file that is empty, too large or not what its ending says, from its size and its first
// kMagicBytes.
void CheckMagic(Format format, std::uint64_t size, ByteView opening);

// The relative paths of the files that this one needs. Refuses any that leave its folder.
[[nodiscard]] std::vector<std::string> CompanionNames(Format format, ByteView bytes);

// Of the pictures that a glTF or GLB file keeps outside itself.
[[nodiscard]] std::vector<std::string> GltfImageNames(Format format, ByteView bytes);

// The names of the extensions that a glTF or GLB file cannot be read without.
[[nodiscard]] std::vector<std::string> RequiredGltfExtensions(Format format, ByteView bytes);

// `settings` without those that mean nothing for such a file, as a pixel size does for a mesh.
[[nodiscard]] ScanOptions RelevantOptions(const ScanOptions& settings, Collection collection,
                                          Format format);

}  // namespace ostraca

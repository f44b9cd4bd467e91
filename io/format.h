#pragma once

// File type detection and checks that need none of the readers' libraries.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "io/source.h"

namespace ostraca {

enum class Format {
  kPoints,
  kTable,  // .txt and .csv: may be points, notes or a catalogue.
  kPly,
  kObj,
  kStl,
  kOff,
  kGltf,
  kGlb,
  kPng,
  kTiff,
  kJpeg,
  kSvg,
  kPdf,
};

[[nodiscard]] constexpr bool IsImage(Format format) { return format >= Format::kPng; }
[[nodiscard]] constexpr bool IsVector(Format format) { return format >= Format::kSvg; }
[[nodiscard]] constexpr bool IsGltf(Format format) {
  return format == Format::kGltf || format == Format::kGlb;
}

// The extension in lower case, with its dot.
[[nodiscard]] std::string FileEnding(std::string_view file_name);

// The format for the file name's extension. Throws kNotAScan if there is none, or for a hidden or
// temporary file.
[[nodiscard]] Format DetectFormat(std::string_view file_name);

// As DetectFormat, but also throws kNotAScan if the collection does not accept that format.
[[nodiscard]] Format DetectAcceptedFormat(Collection collection, std::string_view file_name,
                                          const ScanOptions& options);

inline constexpr std::size_t kMagicBytes = 4096;

// Throws if the file is empty or too large, or if its first kMagicBytes contradict its extension.
void CheckMagic(Format format, std::uint64_t size, ByteView first_bytes);

// Throws kBadInput if the file ends in zeros that were never written, as a copy does that was given
// its full size first and then interrupted.
void CheckFinished(ByteView bytes);

// The relative paths of the sidecar files that this one needs. Throws if any leaves its folder.
[[nodiscard]] std::vector<std::string> SidecarNames(Format format, ByteView bytes);

// The external images of a glTF or GLB file.
[[nodiscard]] std::vector<std::string> GltfImageNames(Format format, ByteView bytes);

// Clears the options that do not apply to such a file, such as a pixel size for a mesh.
[[nodiscard]] ScanOptions RelevantOptions(const ScanOptions& options, Collection collection,
                                          Format format);

// The name of the file that a URI in a glTF file stands for.
[[nodiscard]] std::string GltfFileName(const std::string& uri);

}  // namespace ostraca

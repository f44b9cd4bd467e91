#pragma once

// Simulated inputs, and small helpers that many tests share.

#include <doctest/doctest.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <opencv2/core/matx.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "base/error.h"
#include "indexer/extractor.h"
#include "synthetic/sherd.h"
#include "tests/support/surfaces.h"

namespace ostraca {

inline const ScanOptions kSimulatedScale{.mm_per_px = kSimulatedMmPerPx};

// A lightly worn sherd of about 1000 mm² that carries SimulateDesign(design).
[[nodiscard]] SimulatedSherd ClearSherd(std::uint64_t design, std::uint64_t seed,
                                        bool closed = false);

// `dN.png` and `sN.ply`, where the sherd is stamped with the design.
[[nodiscard]] NamedBytes DesignFile(std::uint64_t design);
[[nodiscard]] NamedBytes SherdFile(std::uint64_t design, std::uint64_t seed = 0);

// `rN.ply`, which is quick to extract: a plate of 48 by 24 with one motif at 12,12 and again at
// 36,12.
[[nodiscard]] NamedBytes SmallRelief(std::uint64_t seed);

// The files below a folder that contain these bytes.
[[nodiscard]] std::vector<std::string> FindFilesContaining(const std::filesystem::path& folder,
                                                           std::string_view bytes);

// Sherds of designs 0, 1, ... in rows of two, 70 mm apart, with or without the floor under them.
[[nodiscard]] RawSurface SimulatedTray(int sherds, bool with_floor);

[[nodiscard]] const Segmenter& ShippedSegmenter();

// Runs ExtractFeatures on the surface, written as a PLY file.
[[nodiscard]] std::vector<ExtractedObject> ExtractSurface(const RawSurface& surface,
                                                          const ScanOptions& settings = {});

// The one object of a scan, or of a picture in `collection`, without its curves.
[[nodiscard]] ExtractedObject ExtractOne(const SourceFile& file, const ScanOptions& settings = {},
                                         Collection collection = Collection::kObjects);

// A picture file, by OpenCV's encoders.
[[nodiscard]] SourceFile Encoded(const std::string& extension, const cv::Mat& pixels,
                                 const std::vector<int>& options = {});

// The best correlation of two objects' height maps, which may be some pixels apart.
[[nodiscard]] double Likeness(const ExtractedObject& a, const ExtractedObject& b);

// The Error that `action` throws; fails the test if there is none.
Error ErrorOf(const std::function<void()>& action);

void CheckHas(const std::string& text, const std::string& part, const char* file, int line);

#define CHECK_HAS(text, part) CheckHas(text, part, __FILE__, __LINE__)
#define CHECK_REFUSED(expression, reason) \
  CHECK_HAS(ErrorOf([&] { static_cast<void>(expression); }).what(), reason)

}  // namespace ostraca

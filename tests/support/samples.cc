#include "tests/support/samples.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "base/files.h"
#include "base/installation.h"
#include "io/png.h"
#include "io/writers.h"

namespace ostraca {

SimulatedSherd ClearSherd(std::uint64_t design, std::uint64_t seed, bool closed) {
  return SimulateSherd(
      SimulateDesign(design), 100 * design + seed,
      {.face = {.wear = 0.2, .min_area_mm2 = 900, .max_area_mm2 = 1100}, .closed = closed});
}

NamedBytes DesignFile(std::uint64_t design) {
  return {fmt::format("d{}.png", design), EncodePng(SimulateDesign(design).drawing)};
}

NamedBytes SherdFile(std::uint64_t design, std::uint64_t seed) {
  return {fmt::format("s{}.ply", design), EncodePly(ClearSherd(design, seed).surface)};
}

NamedBytes SmallRelief(std::uint64_t seed) {
  Random random(seed);
  std::vector<cv::Point2d> bosses(7);
  for (cv::Point2d& boss : bosses) boss = {random.Uniform(6, 18), random.Uniform(6, 18)};
  RawSurface plate;
  for (int row = 0; row < 48; ++row) {
    for (int column = 0; column < 96; ++column) {
      const cv::Point2d at(column % 48 / 2.0, row / 2.0);
      double height = 0;
      for (const cv::Point2d& boss : bosses) height += std::exp(-(at - boss).dot(at - boss) / 4);
      plate.AddPoint({column / 2.0, at.y, height});
    }
  }
  return {fmt::format("r{}.ply", seed), EncodePly(plate)};
}

std::vector<std::string> FindFilesContaining(const std::filesystem::path& folder,
                                             std::string_view bytes) {
  std::vector<std::string> found;
  for (bool is_complete = false; !is_complete;) {
    is_complete = true;
    found.clear();
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      try {
        if (file.is_regular_file() && AsText(ReadFile(file)).find(bytes) != std::string_view::npos)
          found.push_back(file.path());
      } catch (const Error&) {
        if (std::filesystem::exists(file.path())) throw;
        // The database compacted it into another file, which this walk may have missed.
        is_complete = false;
      }
    }
  }
  return found;
}

RawSurface SimulatedTray(int sherds, bool with_floor) {
  std::vector<RawSurface> parts;
  for (int i = 0; i < sherds; ++i) {
    const int row = i / 2;
    parts.push_back(Moved(ClearSherd(static_cast<std::uint64_t>(i), 0).surface, cv::Matx33d::eye(),
                          {70.0 * (i % 2), -70.0 * row, 10.0 + i}));
  }
  RawSurface& floor = parts.emplace_back();
  for (int y = -70 * ((sherds + 1) / 2) + 30; with_floor && y < 40; ++y) {
    for (int x = -80; x < 220; ++x) {
      floor.AddPoint({x / 2.0, 1.0 * y, 0});
      floor.AddPoint({x / 2.0, y + 0.5, 0});
    }
  }
  return Joined(parts);
}

const Segmenter& ShippedSegmenter() {
  static const Segmenter kSegmenter(DecodeWeights("", ReadFile(DataFile(kShippedWeights))));
  return kSegmenter;
}

std::vector<ExtractedObject> ExtractSurface(const RawSurface& surface,
                                            const ScanOptions& settings) {
  const ExtractRequest request{{"scan.ply", EncodePly(surface)}, Collection::kObjects, settings};
  std::vector<ExtractedObject> objects;
  for (Features& features : ExtractFeatures(request, ShippedSegmenter()))
    objects.push_back(std::move(features.extracted));
  return objects;
}

ExtractedObject ExtractOne(const SourceFile& file, const ScanOptions& settings,
                           Collection collection) {
  std::vector<ExtractedObject> objects = Extract({file, collection, settings});
  REQUIRE(objects.size() == 1);
  return std::move(objects[0]);
}

SourceFile Encoded(const std::string& extension, const cv::Mat& pixels,
                   const std::vector<int>& options) {
  SourceFile file{"a" + extension};
  cv::imencode(extension, pixels, file.bytes, options);
  return file;
}

double Likeness(const ExtractedObject& a, const ExtractedObject& b) {
  constexpr int kSlackPx = 40;
  cv::Mat1f padded;
  cv::copyMakeBorder(a.segmentation.height_map.height, padded, kSlackPx, kSlackPx, kSlackPx,
                     kSlackPx, cv::BORDER_CONSTANT);
  const cv::Mat1f& other = b.segmentation.height_map.height;
  if (other.rows > padded.rows || other.cols > padded.cols) return 0;
  cv::Mat1f scores;
  cv::matchTemplate(padded, other, scores, cv::TM_CCOEFF_NORMED);
  return *std::ranges::max_element(scores);
}

Error ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  FAIL_CHECK("nothing was thrown");
  return {ErrorKind::kInternal, ""};
}

void CheckHas(const std::string& text, const std::string& part, const char* file, int line) {
  INFO(std::string(file), ":", line, ": \"", part, "\" should be in: ", text);
  CHECK(text.find(part) != std::string::npos);
}

}  // namespace ostraca

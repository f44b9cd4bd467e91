#include "store/index/index_spec.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr unsigned kSerialShift = 33;

// Below the serial, a pattern's id has x and y in steps of 0.25 mm (11 bits each), the turn (8) and
// the scale (3).
constexpr float kStepMm = 0.25F;
constexpr float kTurnStep = 2 * std::numbers::pi_v<float> / 256;

VectorId Packed(const Keypoint& patch) {
  const auto steps = [](float mm) { return std::clamp(cvRound(mm / kStepMm), 0, 2047); };
  VectorId id = steps(patch.x_mm) * 2048 + steps(patch.y_mm);
  id = id * 256 + static_cast<std::uint8_t>(cvRound(patch.rotation_rad / kTurnStep));
  return id * 8 +
         std::clamp(cvRound(std::log(patch.scale) / std::log(kKeypointScaleStep)) + 4, 0, 7);
}

}  // namespace

std::string IndexSpec::Name() const {
  const std::string name(keys::OfKind(kind));
  return content == DescriptorType::kPattern ? name : fmt::format("{}-{}", name, NameOf(content));
}

int IndexSpec::Dimensions() const {
  return std::array{kDescriptorSize, kPatchLength, kSpectrumBins}.at(
      static_cast<std::size_t>(content));
}

std::vector<IndexSpec> ListIndexes(Collection collection) {
  if (collection == Collection::kDesigns) return {{Kind::kDesign, DescriptorType::kPattern}};
  return {{Kind::kSherd, DescriptorType::kPattern},
          {Kind::kSherd, DescriptorType::kPatches},
          {Kind::kSherd, DescriptorType::kSpectra},
          {Kind::kRelief, DescriptorType::kPatches},
          {Kind::kRelief, DescriptorType::kSpectra}};
}

Vectors LoadVectors(const Archive& archive, DescriptorType content, std::uint64_t serial) {
  const auto first = static_cast<VectorId>(serial << kSerialShift);
  Vectors vectors;
  if (content == DescriptorType::kPattern) {
    const LocalFeatures patches = archive.features().LoadPattern(serial).patches;
    for (const Keypoint& patch : patches.places) vectors.ids.push_back(first + Packed(patch));
    vectors.codes = patches.descriptors;
  } else {
    const Descriptors descriptors = archive.features().LoadDescriptors(serial, content);
    vectors.ids.resize(static_cast<std::size_t>(descriptors.codes.rows));
    std::iota(vectors.ids.begin(), vectors.ids.end(), first + descriptors.first_place);
    vectors.codes = descriptors.codes;
  }
  return vectors;
}

std::uint64_t SerialOf(VectorId id) { return static_cast<std::uint64_t>(id) >> kSerialShift; }

Keypoint UnpackKeypoint(VectorId id) {
  const auto take = [&id](VectorId values) {
    return static_cast<float>(std::exchange(id, id / values) % values);
  };
  Keypoint patch;
  patch.scale = std::pow(kKeypointScaleStep, take(8) - 4);
  patch.rotation_rad = take(256) * kTurnStep;
  patch.y_mm = take(2048) * kStepMm;
  patch.x_mm = take(2048) * kStepMm;
  return patch;
}

std::uint32_t PlaceOf(VectorId id) { return static_cast<std::uint32_t>(id); }

}  // namespace ostraca

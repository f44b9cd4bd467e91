#include "store/feature_indexes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "store/disk/keys.h"

namespace ostraca {
namespace {

// Below the serial, a pattern's id has x and y in steps of 0.25 mm (11 bits each), the rotation (8)
// and the scale (3).
constexpr float kStepMm = 0.25F;
constexpr float kStepRad = 2 * std::numbers::pi_v<float> / 256;

VectorId PackKeypoint(const Keypoint& keypoint) {
  const auto steps = [](float mm) { return std::clamp(cvRound(mm / kStepMm), 0, 2047); };
  VectorId id = steps(keypoint.x_mm) * 2048 + steps(keypoint.y_mm);
  id = id * 256 + static_cast<std::uint8_t>(cvRound(keypoint.rotation_rad / kStepRad));
  return id * 8 +
         std::clamp(cvRound(std::log(keypoint.scale) / std::log(kKeypointScaleStep)) + 4, 0, 7);
}

}  // namespace

Keypoint UnpackKeypoint(VectorId id) {
  const auto take = [&id](VectorId values) {
    return static_cast<float>(std::exchange(id, id / values) % values);
  };
  Keypoint keypoint;
  keypoint.scale = std::pow(kKeypointScaleStep, take(8) - 4);
  keypoint.rotation_rad = take(256) * kStepRad;
  keypoint.y_mm = take(2048) * kStepMm;
  keypoint.x_mm = take(2048) * kStepMm;
  return keypoint;
}

Vectors LoadVectors(const Archive& archive, DescriptorType type, std::uint64_t serial) {
  const auto first = static_cast<VectorId>(serial << kSerialShift);
  if (type == DescriptorType::kPattern) {
    const auto [keypoints, codes] = archive.features().LoadLocalFeatures(serial);
    std::vector<VectorId> ids;
    ids.reserve(keypoints.size());
    for (const Keypoint& keypoint : keypoints) ids.push_back(first + PackKeypoint(keypoint));
    return {std::move(ids), codes};
  }
  const Descriptors descriptors = archive.features().LoadDescriptors(serial, type);
  std::vector<VectorId> ids(static_cast<std::size_t>(descriptors.codes.rows));
  std::iota(ids.begin(), ids.end(), first + descriptors.first_keypoint);
  return {std::move(ids), descriptors.codes};
}

IndexSpec MakeIndexSpec(Kind kind, DescriptorType type) {
  constexpr std::array kDimensions{kDescriptorSize, PatchNetwork::kSize, kSpectrumBins};
  const bool is_pattern = type == DescriptorType::kPattern;
  const std::string name(keys::OfKind(kind));
  return {
      .name = is_pattern ? name : fmt::format("{}-{}", name, NameOf(type)),
      .kind = kind,
      .artefact = is_pattern ? Artefact::kPattern : Artefact::kShape,
      .dimensions = kDimensions.at(static_cast<std::size_t>(type)),
      .load_vectors = [type](const Archive& archive,
                             std::uint64_t serial) { return LoadVectors(archive, type, serial); },
      // A surface query compares each list with many rows, so it gains less from short lists.
      .nlist_factor = is_pattern ? 3 : 0.7,
      // One relief has as many vectors as a hundred sherds.
      .max_unindexed = kind == Kind::kRelief ? 0U : 16U};
}

std::vector<IndexSpec> ListIndexes(Collection collection) {
  if (collection == Collection::kDesigns)
    return {MakeIndexSpec(Kind::kDesign, DescriptorType::kPattern)};
  return {MakeIndexSpec(Kind::kSherd, DescriptorType::kPattern),
          MakeIndexSpec(Kind::kSherd, DescriptorType::kPatches),
          MakeIndexSpec(Kind::kSherd, DescriptorType::kSpectra),
          MakeIndexSpec(Kind::kRelief, DescriptorType::kPatches),
          MakeIndexSpec(Kind::kRelief, DescriptorType::kSpectra)};
}

void UpdateIndexes(Archive& archive, Collection collection, CompactionMode mode,
                   const TaskContext& task) {
  const FairSemaphore::Slot slot = mode == CompactionMode::kQuick
                                       ? archive.indexing().TryTake()
                                       : archive.indexing().Take(task, "waiting for the index");
  if (!slot) return;
  for (const IndexSpec& spec : ListIndexes(collection)) CompactIndex(archive, spec, mode, task);
}

void FlushTrigger::OnStored(Archive& archive, const std::vector<Record>& records,
                            const TaskContext& task) {
  constexpr std::size_t kMaxWeight = 512;
  for (const Record& record : records) weight_ += record.findings.kind == Kind::kRelief ? 16 : 1;
  if (weight_ < kMaxWeight) return;
  weight_ = 0;
  UpdateIndexes(archive, records.back().collection, CompactionMode::kQuick, task);
}

}  // namespace ostraca

#pragma once

#include <cstdint>
#include <utility>

#include "features/features.h"
#include "store/disk/database.h"

namespace ostraca {

// The features of each extraction, by serial, in pieces that a search can read one at a time.
// Loading throws kStorage if the data is damaged or missing. Do not load a stale artefact.
class FeatureStore {
 public:
  explicit FeatureStore(Database database) : database_(std::move(database)) {}

  [[nodiscard]] Pattern LoadPattern(std::uint64_t serial) const;
  // Only the pattern's keypoints and descriptors.
  [[nodiscard]] LocalFeatures LoadLocalFeatures(std::uint64_t serial) const;
  [[nodiscard]] CurveSegmentation LoadSegmentation(std::uint64_t serial) const;
  // Only the segmentation's mask and skeleton, which are quick to read.
  [[nodiscard]] CurveSegmentation LoadSkeleton(std::uint64_t serial) const;
  // The pyramid reads its tiles on demand, and keeps the database open while it lives.
  [[nodiscard]] SurfelPyramid LoadPyramid(std::uint64_t serial) const;
  [[nodiscard]] LocalFrame LoadKeypointFrame(std::uint64_t serial, std::uint32_t index) const;
  [[nodiscard]] Keypoints3d LoadKeypoints(std::uint64_t serial) const;
  [[nodiscard]] Descriptors LoadBackground(std::uint64_t serial) const;
  // For the surface descriptors: kPatches or kSpectra.
  [[nodiscard]] Descriptors LoadDescriptors(std::uint64_t serial, DescriptorType type) const;
  // Loads every piece, in order to store them again.
  [[nodiscard]] SurfaceFeatures LoadSurfaceFeatures(std::uint64_t serial) const;

  // Whether each piece of these is stored, byte for byte.
  [[nodiscard]] bool Holds(const Features& features, std::uint64_t serial) const;

  // These append to `edits`, and commit nothing.
  static void Put(const Features& features, std::uint64_t serial, WriteBatch& edits);
  void Erase(std::uint64_t serial, WriteBatch& edits) const;

 private:
  Database database_;
};

}  // namespace ostraca

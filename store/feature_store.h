#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "features/features.h"
#include "store/disk/database.h"

namespace ostraca {

// What was derived for each extraction, in pieces that a search can read one at a time. Loading
// throws kStorage if the data is damaged or gone, and must not be tried on an artefact that is
// stale.
class FeatureStore {
 public:
  explicit FeatureStore(Database database) : database_(std::move(database)) {}

  [[nodiscard]] Pattern LoadPattern(std::uint64_t serial) const;
  [[nodiscard]] CurveSegmentation LoadTracing(std::uint64_t serial) const;
  // Only its mask and skeleton, which are a twentieth of it.
  [[nodiscard]] CurveSegmentation LoadSkeleton(std::uint64_t serial) const;
  // It reads its tiles as they are needed, and keeps the database open until it goes.
  [[nodiscard]] SurfelPyramid LoadPyramid(std::uint64_t serial) const;
  [[nodiscard]] LocalFrame LoadPlace(std::uint64_t serial, std::uint32_t place) const;
  // Of a shape's patches or spectra.
  [[nodiscard]] Descriptors LoadDescriptors(std::uint64_t serial, DescriptorType content) const;
  // All of it, to store it again.
  [[nodiscard]] SurfaceFeatures LoadSurfaceFeatures(std::uint64_t serial) const;

  // These only add to a commit that is being prepared.
  static void Put(const Features& features, std::uint64_t serial, WriteBatch& edits);
  void Erase(std::uint64_t serial, WriteBatch& edits) const;

 private:
  Database database_;
};

}  // namespace ostraca

#pragma once

// Saved regions, which can be searched with as `region:NAME` and linked by decisions.

#include "service/similar.h"
#include "store/curation/regions.h"

namespace ostraca {

struct SaveRegionRequest {
  std::string name;
  std::string object;
  // As in SimilarRequest.
  std::vector<FilePoint> at;
  double radius = 0;
  std::vector<std::uint64_t> vertices;
  std::string by;
  OSTRACA_FIELDS(name, object, at, radius, vertices, by)
};

struct RegionsRequest {
  std::string object;  // If not empty, only those on it.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  OSTRACA_FIELDS(object, offset, limit)
};

struct ShownRegion {
  std::string name;
  std::string object;
  std::vector<FilePoint> at;
  double radius = 0;
  std::size_t vertices = 0;
  FilePoint center{};
  double reach = 0;
  std::string by;
  std::string saved_at;
  bool needs_review = false;  // Its object has a newer version.
  OSTRACA_FIELDS(name, object, at, radius, vertices, center, reach, by, saved_at, needs_review)
};

struct RegionsResult {
  std::vector<ShownRegion> regions;
  std::size_t total = 0;
  std::optional<std::size_t> next;
  OSTRACA_FIELDS(regions, total, next)
};

RegionsResult SaveRegion(Context& context, const SaveRegionRequest& request);
// Refuses one on which a decision stands.
RegionsResult RemoveRegion(Context& context, const NameRequest& request);
[[nodiscard]] RegionsResult ShowRegions(const Context& context, const RegionsRequest& request);

// The region that `region:NAME` stands for, or a bare name that is no id. Throws kNotFound for the
// first form only.
[[nodiscard]] std::optional<SavedRegion> RegionNamed(const Archive& archive,
                                                     const std::string& name);

// Whether a hit on a region's object is that region.
[[nodiscard]] bool IsAt(const SavedRegion& region, const FilePoint& center, double radius);

inline constexpr OperationId<RegionsRequest, RegionsResult> kRegions{"regions"};
inline constexpr OperationId<SaveRegionRequest, RegionsResult> kSaveRegion{"save_region"};
inline constexpr OperationId<NameRequest, RegionsResult> kRemoveRegion{"remove_region"};

}  // namespace ostraca

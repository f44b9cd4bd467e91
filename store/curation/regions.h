#pragma once

// Query regions that users have saved under a name.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"

namespace ostraca {

// What comes before its name wherever an id could stand instead.
inline constexpr const char* kRegionPrefix = "region:";

struct SavedRegion {
  std::uint64_t key = 0;  // From the same counter as the keys of records.
  std::string name;
  std::uint64_t object = 0;
  std::string version;  // The fingerprint of the original that it was marked on.
  // As in a search: all within `radius` of any of `at`, or these vertices.
  std::vector<FilePoint> at;
  double radius = 0;
  std::vector<std::uint64_t> vertices;
  // Its bounding sphere, in the file's frame and units.
  FilePoint center{};
  double reach = 0;
  std::string by;
  std::string saved_at;
  OSTRACA_FIELDS(key, name, object, version, at, radius, vertices, center, reach, by, saved_at)
};

// These include those on held objects.
[[nodiscard]] std::vector<SavedRegion> ListRegions(const Archive& archive);
[[nodiscard]] std::optional<SavedRegion> FindRegion(const Archive& archive, std::uint64_t key);
[[nodiscard]] std::optional<SavedRegion> FindRegion(const Archive& archive,
                                                    const std::string& name);

// Gives it a key. Throws kConflict if its name is taken.
SavedRegion StoreRegion(Archive& archive, SavedRegion region);
// Appends to `edits`.
void EraseRegion(const SavedRegion& region, WriteBatch& edits);

}  // namespace ostraca

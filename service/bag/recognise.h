#pragma once

#include "service/bag/import.h"
#include "store/curation/regions.h"

namespace ostraca {

// What the archive already has of a bag.

// The record that the bag's object would become, with no key.
[[nodiscard]] Record MakeForeignRecord(const BagObject& object, const MergeOptions& options);

// The record with the same bytes, at the same place on a tray, whatever its id and even if it is on
// hold. Failing that, the one with that id of which those bytes are an earlier version.
[[nodiscard]] std::optional<Record> FindSameObject(const Archive& archive, const BagObject& object,
                                                   const MergeOptions& options);

// A removal may be owed to somebody, so no import undoes one.
[[nodiscard]] bool WasRemovedHere(const Archive& archive, const BagObject& object);

// What becomes of it, as things stand. A clash of ids is kFailed.
[[nodiscard]] MergedObject Recognise(const Archive& archive, const BagObject& object,
                                     const std::string& file_name, const MergeOptions& options);

// The one among `stored` with the same marking on that record, and that name but for a prefix.
[[nodiscard]] const SavedRegion* FindSameRegion(const std::vector<SavedRegion>& stored,
                                                const BagRegion& region, std::uint64_t object,
                                                const MergeOptions& options);

// The name of a new region, or the id of a new object.
[[nodiscard]] std::string WithPrefix(const std::string& name, const MergeOptions& options);

}  // namespace ostraca

#pragma once

// Correcting, renaming and removing objects and designs.

#include "service/objects.h"

namespace ostraca {

struct SetRequest {
  std::string name;
  ScanOptions changes;
  bool flip = false;       // Takes the side opposite the one in use.
  bool keep_side = false;  // States that the side in use is the right one.
  // Corners in the file's frame and units: x and y, with z unless the tray lies near the xy plane.
  std::vector<std::vector<double>> outline;
  OSTRACA_FIELDS(name, changes, flip, keep_side, outline)
};

struct RenameRequest {
  std::string name;
  std::string new_id;
  OSTRACA_FIELDS(name, new_id)
};

struct ChangeResult {
  std::vector<Summary> objects;
  OSTRACA_FIELDS(objects)
};

struct RemoveRequest {
  std::vector<std::string> names;
  OSTRACA_FIELDS(names)
};

struct RemoveResult {
  std::vector<std::string> removed;
  std::vector<StoredFile> deleted_originals;
  std::vector<StoredFile> kept_originals;  // Other records need them.
  std::string note;
  OSTRACA_FIELDS(removed, deleted_originals, kept_originals, note)
};

ChangeResult SetOptions(Context& context, const SetRequest& request);
ChangeResult RenameObject(Context& context, const RenameRequest& request);
RemoveResult RemoveObjects(Context& context, const RemoveRequest& request);

inline constexpr OperationId<SetRequest, ChangeResult> kSet{"set"};
inline constexpr OperationId<RenameRequest, ChangeResult> kRename{"rename"};
inline constexpr OperationId<RemoveRequest, RemoveResult> kRemove{"remove"};

}  // namespace ostraca

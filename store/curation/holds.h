#pragma once

// Ids that people have put on hold, whether or not their scans have arrived.

#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"

namespace ostraca {

struct Hold {
  Collection collection = Collection::kObjects;
  std::string id;
  std::string by;
  std::string at;
  std::string note;
  OSTRACA_FIELDS(collection, id, by, at, note)
};

[[nodiscard]] std::vector<Hold> ListHolds(const Archive& archive);
[[nodiscard]] bool IsOnHold(const Archive& archive, Collection collection, const std::string& id);
// By its own id, or by that of its tray.
[[nodiscard]] bool IsOnHold(const Archive& archive, const Record& record);

// Each in one commit, returning the records that it hid or brought back. Those that are hidden lose
// their features, so those that come back are stale.
std::vector<Record> PlaceHolds(Archive& archive, const std::vector<Hold>& holds);
std::vector<Record> LiftHolds(Archive& archive, const std::vector<Hold>& holds);

// Where the sherds that have been removed lie in a tray's file, each as two corners of its box.
[[nodiscard]] std::vector<TrayPlace> RemovedFrom(const Archive& archive, const StoredFile& file);
// Only adds to a commit that is being prepared. The note goes when the file does.
void NoteRemovedFrom(const StoredFile& file, const std::vector<TrayPlace>& places,
                     std::vector<Edit>& edits);

// Whether a file also shows something that is on hold, or a sherd that has been removed.
[[nodiscard]] bool IsWithheld(const Archive& archive, const StoredFile& file);

}  // namespace ostraca

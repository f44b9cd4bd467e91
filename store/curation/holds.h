#pragma once

// Holds hide an object from everyone. They are placed on ids, whether or not the scans have
// arrived.

#include <set>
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
// By its own id, by that of its tray, or by the id under which its bytes were refused.
[[nodiscard]] bool IsOnHold(const Archive& archive, const Record& record);

// Each is one commit, and returns the records that it hid or released. Hidden records lose their
// features, so released ones are stale.
std::vector<Record> PlaceHolds(Archive& archive, const std::vector<Hold>& holds);
std::vector<Record> LiftHolds(Archive& archive, const std::vector<Hold>& holds);

// The database keys of the holds that block a file from being added.
struct Objections {
  std::set<std::string> certain;    // It has the id, or the bytes, of what is on hold.
  std::set<std::string> suspected;  // It is only named like that, or is a copy of a file that is.
  OSTRACA_FIELDS(certain, suspected)

  [[nodiscard]] bool AreOnlySuspected() const { return certain.empty() && !suspected.empty(); }
};

// Without those that have been lifted.
[[nodiscard]] Objections KeepInForce(const Archive& archive, const Objections& objections);

// The holds in force that block a new file. `related` are the records that it duplicates or would
// replace. `suspect` also looks for similar names, which reads every hold.
[[nodiscard]] Objections FindObjections(const Archive& archive, Collection collection,
                                        const Version& version, const std::vector<Record>& related,
                                        bool suspect);

// Stores a refused file's digest, so that its copies are refused while those holds last. A certain
// objection also hides any copy that was stored earlier. Empty objections erase the entry.
void StoreObjections(Archive& archive, Collection collection, const Original& original,
                     const Objections& objections);

// The held records that have, or once had, these bytes.
[[nodiscard]] std::vector<Record> FindHeldTwins(const Archive& archive, Collection collection,
                                                const Original& original);

// For the commit that removes a record: if it is on hold, its bytes stay refused.
void PutRefusals(const Archive& archive, const Record& record, WriteBatch& edits);

// The bounding box, as two corners, of each sherd that has been removed from a tray's file.
[[nodiscard]] std::vector<TrayPlace> LoadRemovedSherds(const Archive& archive,
                                                       const StoredFile& file);
// Appends to `edits`. The entry is erased when the file is.
void PutRemovedSherds(const StoredFile& file, const std::vector<TrayPlace>& places,
                      WriteBatch& edits);

// Whether a file also shows something that is on hold, or a sherd that has been removed.
[[nodiscard]] bool IsWithheld(const Archive& archive, const StoredFile& file);
// Whether that holds for the file or for a sidecar that it cannot be read without.
[[nodiscard]] bool IsWithheld(const Archive& archive, const Original& original);

}  // namespace ostraca

#pragma once

// Ids that people have put on hold, whether or not their scans have arrived.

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

// Each in one commit, returning the records that it hid or brought back. Those that are hidden lose
// their features, so those that come back are stale.
std::vector<Record> PlaceHolds(Archive& archive, const std::vector<Hold>& holds);
std::vector<Record> LiftHolds(Archive& archive, const std::vector<Hold>& holds);

// The holds that keep a file out, by their keys in the database.
struct Objections {
  std::set<std::string> certain;    // It has the id, or the bytes, of what is on hold.
  std::set<std::string> suspected;  // It is only named like that, or is a copy of a file that is.
  OSTRACA_FIELDS(certain, suspected)

  [[nodiscard]] bool AreOnlySuspected() const { return certain.empty() && !suspected.empty(); }
};

// Without those that have been lifted.
[[nodiscard]] Objections KeepInForce(const Archive& archive, const Objections& objections);

// To a file that is to be added, from the holds in force. `related` are the records that it repeats
// or would replace. To `suspect` it, every hold has to be read.
[[nodiscard]] Objections FindObjections(const Archive& archive, Collection collection,
                                        const Version& version, const std::vector<Record>& related,
                                        bool suspect);

// Remembers a refused file's digest, so that its copies are refused while those holds last. With a
// certain objection, a copy that was stored earlier is hidden too. No objections forget it.
void NoteObjections(Archive& archive, Collection collection, const Original& original,
                    const Objections& objections);

// The held records that have, or once had, these bytes.
[[nodiscard]] std::vector<Record> FindHeldTwins(const Archive& archive, Collection collection,
                                                const Original& original);

// For the commit that removes a record: if it is on hold, its bytes stay refused.
void KeepRefusing(const Archive& archive, const Record& record, WriteBatch& edits);

// Where the sherds that have been removed lie in a tray's file, each as two corners of its box.
[[nodiscard]] std::vector<TrayPlace> RemovedFrom(const Archive& archive, const StoredFile& file);
// Only adds to a commit that is being prepared. The note goes when the file does.
void NoteRemovedFrom(const StoredFile& file, const std::vector<TrayPlace>& places,
                     WriteBatch& edits);

// Whether a file also shows something that is on hold, or a sherd that has been removed.
[[nodiscard]] bool IsWithheld(const Archive& archive, const StoredFile& file);

}  // namespace ostraca

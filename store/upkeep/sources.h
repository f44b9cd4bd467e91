#pragma once

// What the archive remembers of the files in watched folders.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"
#include "store/curation/holds.h"

namespace ostraca {

// A watched file that has been processed. Its path is stored as a digest only.
struct WatchedFileState {
  std::string signature;    // It is left alone for as long as this stays the same.
  bool was_stored = false;  // Under its own name, in this or an earlier state.
  std::vector<std::string> companions;
  bool knows_appearance = false;  // Its materials and textures were looked for.
  Objections holds;               // It is left alone for as long as any of them is in force.
  OSTRACA_FIELDS(signature, was_stored, companions, knows_appearance, holds)
};

enum class QuarantineReason {
  kFailed,      // Tried again when it changes.
  kUnreadable,  // Tried again at each walk.
  kChanged,     // It waits for a person to replace what was stored.
  kHeld,        // It is named like an id on hold, and waits for a person.
};
constexpr auto EnumNames(QuarantineReason /*tag*/) {
  return std::array{"failed", "unreadable", "changed", "held"};
}

struct QuarantinedFile {
  std::string path;
  Collection collection = Collection::kObjects;
  std::string id;
  QuarantineReason trouble = QuarantineReason::kFailed;
  std::string reason;
  std::string since;
  std::optional<Original> original;  // If it could be read.
  bool is_gone = false;              // It was not there at the last walk.
  std::uint64_t stored_key = 0;      // Of a record that holds what the file was before it changed.
  OSTRACA_FIELDS(path, collection, id, trouble, reason, since, original, is_gone, stored_key)
};

// Empty for a file that has not been processed.
[[nodiscard]] WatchedFileState LoadWatchedState(const Archive& archive, const std::string& path);
[[nodiscard]] std::optional<QuarantinedFile> LoadQuarantined(const Archive& archive,
                                                             const std::string& path);
[[nodiscard]] std::vector<QuarantinedFile> ListQuarantined(const Archive& archive);
// Those that need attention: not on hold, not added by hand since, and still there. A file that
// changed and then vanished stays listed while its record is marked `source_changed`.
[[nodiscard]] std::vector<QuarantinedFile> ListUnresolvedQuarantined(const Archive& archive);

// Whether a record with this id, or with these bytes, has been removed and not added again.
[[nodiscard]] bool WasRemoved(const Archive& archive, Collection collection, const std::string& id);
[[nodiscard]] bool WasRemoved(const Archive& archive, Collection collection,
                              const Original& original);

// A digest of a file's first bytes, which recognises it after it has been moved.
[[nodiscard]] std::string ContentPrefixKey(ByteView bytes);
// The last record that a watch stored from a file with those first bytes.
[[nodiscard]] std::optional<Record> FindByContentPrefix(const Archive& archive,
                                                        const std::string& prefix_key);

// These append to `edits`, and commit nothing.
void PutWatchedState(const std::string& path, const WatchedFileState& state, WriteBatch& edits);
void PutQuarantined(const std::string& path, const std::optional<QuarantinedFile>& entry,
                    WriteBatch& edits);
void PutRemovalMarks(const Archive& archive, const std::vector<Record>& records, WriteBatch& edits);
void PutContentPrefix(const std::string& prefix_key, const Record& record, WriteBatch& edits);
void EraseRemovalMarks(Collection collection, const Version& version, WriteBatch& edits);

}  // namespace ostraca

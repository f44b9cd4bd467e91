#pragma once

// From what a user named to what is stored or extracted.

#include <optional>
#include <string>
#include <vector>

#include "features/features.h"
#include "indexer/workers.h"
#include "service/messages.h"
#include "store/archive.h"

namespace ostraca {

struct PrefixedId {
  Collection collection;
  std::string id;
};

// None unless the name starts with `object:` or `design:`.
[[nodiscard]] std::optional<PrefixedId> SplitPrefix(const std::string& name);

// The records that a name may stand for: two if both a design and an object have the id.
[[nodiscard]] std::vector<Record> Candidates(const Archive& archive, const std::string& name,
                                             std::optional<Collection> only,
                                             Held held = Held::kHidden);

// The record that a name stands for; with `only`, in that collection. Throws kNotFound, or kUsage
// if both a design and an object have the id.
[[nodiscard]] Record Lookup(const Archive& archive, const std::string& name,
                            std::optional<Collection> only = std::nullopt,
                            Held held = Held::kHidden);

// A name that stands for it whatever else there is.
[[nodiscard]] std::string FullName(const Record& record);

// Throws kForbidden if the original of one of a record's versions also shows a sherd that is on
// hold or removed.
void RefuseWithheld(const Archive& archive, const Record& record, const Version& version);

// A record with its features. That of a file which is not stored has no key.
struct LoadedObject {
  Record record;
  Features features;
};

class Service;

// These fail with the remedy if the artefact is stale. A part's curves count only if they are
// `needed`.
[[nodiscard]] ExtractedObject LoadPart(const Service& service, const Record& record,
                                       Artefact needed = Artefact::kCurves);
[[nodiscard]] SurfelPyramid LoadPyramid(const Service& service, const Record& record);

// What a file that is not stored goes by.
[[nodiscard]] Record RecordOfFile(const ObjectRef& subject);

// All the parts of a file.
[[nodiscard]] std::vector<LoadedObject> LoadFile(Workers& workers, const ObjectRef& subject,
                                                 std::optional<Collection> only,
                                                 const TaskContext& job);

// What is stale is renewed for this caller alone, so a query never has to wait for its turn.
[[nodiscard]] LoadedObject LoadStored(const Service& service, const ObjectRef& subject,
                                      std::optional<Collection> only);

// Refuses a tray, and a relief.
[[nodiscard]] LoadedObject OnePattern(std::vector<LoadedObject> parts, const std::string& name);

inline constexpr std::string_view kSourceChanged =
    "its watched file changed after it was stored, so this may be an unfinished copy; see the "
    "files that are set aside";

[[nodiscard]] Summary Summarise(const Record& record);  // Not knowing whether it is stale.

}  // namespace ostraca

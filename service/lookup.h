#pragma once

// From a name or a file in a request to a record and its features.

#include "service/context.h"

namespace ostraca {

// What an operation is about: an id, with `design:` or `object:` before it if need be, or a file
// that is not stored.
struct ObjectRef {
  std::string name;
  std::optional<SourceFile> file;
  ScanOptions settings;  // For the file.
  OSTRACA_FIELDS(name, file, settings)
};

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

// These fail with the remedy if the artefact is stale. Stale curves are refused only if they
// are `needed`.
[[nodiscard]] ExtractedObject LoadPart(const Context& context, const Record& record,
                                       Artefact needed = Artefact::kCurves);
[[nodiscard]] SurfelPyramid LoadPyramid(const Context& context, const Record& record);

// A stand-in record for a file that is not stored.
[[nodiscard]] Record RecordOfFile(const ObjectRef& subject);

// All the objects in a file.
[[nodiscard]] std::vector<LoadedObject> LoadFile(Workers& workers, const ObjectRef& subject,
                                                 std::optional<Collection> only,
                                                 const TaskContext& task,
                                                 ExtractionMode mode = ExtractionMode::kPattern);

// What is stale is renewed for this caller alone, so a query never waits for the write lock.
[[nodiscard]] LoadedObject LoadStored(const Context& context, const ObjectRef& subject,
                                      std::optional<Collection> only);

// Refuses a tray, and a relief.
[[nodiscard]] LoadedObject OnePattern(std::vector<LoadedObject> parts, const std::string& name);

// What is stored under a name, or each object of a file.
[[nodiscard]] std::vector<LoadedObject> LoadObjects(const Context& context,
                                                    const ObjectRef& subject,
                                                    std::optional<Collection> only);

}  // namespace ostraca

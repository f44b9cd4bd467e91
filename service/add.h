#pragma once

// Adding scans and drawings.

#include <functional>

#include "indexer/ingest.h"
#include "service/edit.h"

namespace ostraca {

struct AddedFile {
  std::string path;
  Outcome outcome = Outcome::kFailed;
  std::string message;
  std::vector<Summary> objects;
  ErrorKind error = ErrorKind::kBadInput;
  std::optional<Notice> notice;  // The message, split into its cause and remedy.
  OSTRACA_FIELDS(path, outcome, message, objects, notice)
};

struct AddRequest {
  // An id that is left empty is the file's name without its extension. Only the archive's owner may
  // say where a file came from, or bring its features.
  std::vector<Incoming> files;
  IngestOptions options;
  OSTRACA_FIELDS(files, options)
};

struct AddResult {
  bool dry_run = false;
  // How many files have each outcome.
  std::size_t added = 0;
  std::size_t replaced = 0;
  std::size_t unchanged = 0;
  std::size_t duplicate = 0;
  std::size_t skipped = 0;
  std::size_t failed = 0;
  std::size_t held = 0;
  std::vector<AddedFile> files;
  OSTRACA_FIELDS(dry_run, added, replaced, unchanged, duplicate, skipped, failed, held, files)

  void Append(AddedFile file);
};

struct UploadRequest {
  std::string name;  // Of the file. Any folders before it become part of the id.
  Bytes bytes;
  Collection collection = Collection::kObjects;
  ScanOptions settings;
  bool replace = false;
  bool dry_run = false;
  bool not_held = false;
  OSTRACA_FIELDS(name, bytes, collection, settings, replace, dry_run, not_held)
};

struct CompanionRequest {
  std::string name;       // Of the object.
  std::string companion;  // One of its `missing_companions`.
  Bytes bytes;
  OSTRACA_FIELDS(name, companion, bytes)
};

struct MissingRequest {
  Collection collection = Collection::kObjects;
  std::string folder;
  OSTRACA_FIELDS(collection, folder)
};

struct MissingResult {
  std::vector<std::string> ids;
  OSTRACA_FIELDS(ids)
};

// A file that fails does not stop the others.
AddResult AddFiles(Context& context, AddRequest request);
// Throws unless the file is stored when it returns or, in a dry run, would be.
AddedFile Upload(Context& context, UploadRequest request);
// Keeps a material or texture with a scan that names it. A material may name more.
ChangeResult AddCompanion(Context& context, const CompanionRequest& request);

// Marks the records whose source files have gone from below a folder.
MissingResult MarkMissing(Context& context, const MissingRequest& request);

// Adds files that are loaded as they are needed; see IngestBatch. `paths` name them in the reports.
void AddBatch(Context& context, const std::vector<std::string>& paths,
              const std::function<Incoming(std::size_t)>& load, const IngestOptions& options,
              const std::function<void(const AddedFile&)>& report);

inline constexpr OperationId<AddRequest, AddResult> kAdd{"add"};
inline constexpr OperationId<UploadRequest, AddedFile> kUpload{"upload"};
inline constexpr OperationId<CompanionRequest, ChangeResult> kAddCompanion{"add_companion"};
inline constexpr OperationId<MissingRequest, MissingResult> kMarkMissing{"missing"};

}  // namespace ostraca

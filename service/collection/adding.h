#pragma once

// Adding files that arrive in a request.

#include <string>
#include <vector>

#include "service/service.h"

namespace ostraca {

struct AddRequest {
  // An id that is left empty is the file's name without its ending. Only the archive's owner may
  // say where a file came from.
  std::vector<Incoming> files;
  IngestOptions options;
  OSTRACA_FIELDS(files, options)
};

struct AddResult {
  std::vector<AddedFile> files;
  OSTRACA_FIELDS(files)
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

// One bad file costs that file alone.
AddResult AddFiles(Service& service, AddRequest request);
// Throws unless the archive has the file when it returns, or would have.
AddedFile Upload(Service& service, UploadRequest request);
// Keeps a material or texture with a scan that names it. A material may name more.
ChangeResult AddCompanion(Service& service, const CompanionRequest& request);

// Marks the records whose source files have gone from below a folder.
MissingResult NoteMissing(Service& service, const MissingRequest& request);

}  // namespace ostraca

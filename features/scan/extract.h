#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "features/extracted_object.h"
#include "io/source.h"

namespace ostraca {

enum class ExtractionMode {
  kPattern,     // What `identify` and `find` need.
  kEverything,  // With each object's shape, to be stored.
  kShape,       // The same without curves or pattern.
           // Only the skin of the whole file, as a query for `similar`: all of it, or a place on
           // it.
  kFragment,
  kSurface,
};

struct ExtractRequest {
  SourceFile file;
  // None where the file may be either, which a picture's content then settles.
  std::optional<Collection> collection;
  ScanOptions settings;
  // Whether to look for several sherds. If not, the one part is at `place`, or is the whole file.
  bool split = true;
  std::optional<TrayPlace> place;
  ExtractionMode goal = ExtractionMode::kPattern;
  std::vector<std::uint64_t> vertices;  // If there are any, a fragment is these alone.
  // If given, the worker reads no file and carries on from this, finding its curves if it has none.
  std::optional<ExtractedObject> stored;
  OSTRACA_FIELDS(file, collection, settings, split, place, goal, vertices, stored)
};

// Reads a file and lays what it shows flat. A pure function that returns at least one part. It
// brings the readers' libraries with it, so the product calls it in the worker only. Throws
// kBadInput or kNotAScan; the caller puts the file's name before the message.
[[nodiscard]] std::vector<ExtractedObject> Extract(const ExtractRequest& request);

}  // namespace ostraca

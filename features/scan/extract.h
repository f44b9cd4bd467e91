#pragma once

// From a file to its objects, whatever its format and however many pages it has.

#include <cstdint>
#include <optional>
#include <vector>

#include "features/extracted_object.h"
#include "io/source.h"

namespace ostraca {

enum class ExtractionMode {
  kPattern,     // What `identify` and `find` need.
  kEverything,  // Also each object's surface features, for storing.
  kShape,       // Surface features, without curves or pattern.
  kFragment,    // For `similar`: the whole file is the query region.
  kSurface,     // For `similar`: the query region will be chosen on the whole file's surface.
};

struct ExtractRequest {
  SourceFile file;
  // If unset, an image's content decides whether it is a drawing or a depth image.
  std::optional<Collection> collection;
  ScanOptions settings;
  // Whether to look for several sherds. If not, the one object is at `place`, or is the whole file.
  bool split = true;
  std::optional<TrayPlace> place;
  ExtractionMode mode = ExtractionMode::kPattern;
  std::vector<std::uint64_t> vertices;  // If not empty, only these vertices are read.
  // If set, the worker reads no file and resumes from this, segmenting its curves if it has none.
  std::optional<ExtractedObject> stored;
  bool all_pages = false;  // Otherwise only the stated page is read, or the first.
  OSTRACA_FIELDS(file, collection, settings, split, place, mode, vertices, stored, all_pages)
};

// The first stage of extraction: reads a file and returns at least one object, each with its height
// map. A pure function. It links the readers' libraries, so only the worker calls it. Throws
// kBadInput or kNotAScan; the caller prefixes the file's name.
[[nodiscard]] std::vector<ExtractedObject> Extract(const ExtractRequest& request);

}  // namespace ostraca

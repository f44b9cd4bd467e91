#pragma once

// What the archive knows of an object or design. These are stored as JSON, so their members' names
// are part of the archive format (docs/archive-format.md).

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "features/extracted_object.h"
#include "io/source.h"

namespace ostraca {

struct StoredFile {
  std::string name;
  std::string sha256;
  std::uint64_t bytes = 0;
  bool optional = false;  // A material or texture, which the geometry can be read without.
  OSTRACA_FIELDS(name, sha256, bytes, optional)
};

struct Original {
  StoredFile file;
  std::vector<StoredFile> companions;
  std::vector<std::string> missing;  // Materials and textures that it names, but were absent.
  OSTRACA_FIELDS(file, companions, missing)

  [[nodiscard]] static Original Of(const SourceFile& source);

  // Equal for files with the same bytes and the same sidecars (`companions`), whatever their names.
  // Optional sidecars do not count, so they may arrive later.
  [[nodiscard]] std::string Fingerprint() const;
};

// A scan or drawing as it was added, with the settings that have been corrected since.
struct Version {
  Original original;
  std::string added_as;  // The id that the file's name gave, which the sherds of a tray share.
  std::string added_at;
  std::string source;  // The path that it was read from.
  bool source_missing = false;
  bool source_changed = false;  // The watched file changed later, so this may be a partial copy.
  ScanOptions added_with;
  ScanOptions settings;
  std::optional<TrayPlace> place;
  OSTRACA_FIELDS(original, added_as, added_at, source, source_missing, source_changed, added_with,
                 settings, place)
};

// How a record's positions differ from its file's, if it was read through Archive::Redacted.
struct Redaction {
  FilePoint origin{};          // In the file's frame.
  bool hides_box = false;      // Stray points make it far larger than the object.
  bool hides_surface = false;  // No choice of origin would hide where it lies.

  [[nodiscard]] bool HidesPosition() const { return hides_box || origin != FilePoint(); }
  [[nodiscard]] FilePoint Shift(const FilePoint& point) const {
    return {point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]};
  }
};

struct Record {
  std::uint64_t key = 0;  // Never changes, and is never reused.
  Collection collection = Collection::kObjects;
  std::string id;
  Version current;
  std::vector<Version> earlier;  // Oldest first.
  bool held = false;             // On hold: hidden from everyone, and without features.

  // Derived from `current`. The serial names its features, and changes whenever they do.
  std::uint64_t serial = 0;
  std::string stamp;
  ScanMetadata findings;
  OSTRACA_FIELDS(key, collection, id, current, earlier, held, serial, stamp, findings)
  Redaction redaction;  // Not stored.

  // Oldest first, and the current one last.
  [[nodiscard]] std::vector<Version> Versions() const;
  // Whether any version has the same fingerprint as `original`.
  [[nodiscard]] bool HasVersion(const Original& original) const;
};

// The min and max corners of the outline's bounding box.
[[nodiscard]] std::array<FilePoint, 2> OutlineBounds(const TrayPlace& place);

// An id as it is stored. Throws kUsage if `typed` cannot be one.
[[nodiscard]] std::string ValidId(const std::string& typed);

// The stored form.
[[nodiscard]] std::string Encode(const Record& record);
[[nodiscard]] Record DecodeRecord(const std::string& stored);

// Equal for records whose features were made from the same file, in the same way.
[[nodiscard]] std::string ExtractionDigest(const Record& record);

}  // namespace ostraca

#pragma once

#include <array>

#include "service/catalog.h"
#include "store/curation/decisions.h"
#include "store/curation/reconstructions.h"

namespace ostraca {

// The tables of an exported bag. Their members' names are the columns, so they are a released
// format (docs/sharing.md). An `id` is a CatalogName, and the end of a decision may be
// `region:NAME`.

struct BagObject {
  std::string id;
  Kind kind = Kind::kSherd;
  std::string original;  // Its path below data/. Empty if it was left out.
  std::string fingerprint;
  std::string added_as;
  std::string added_at;
  std::optional<double> mm_per_unit;
  std::optional<Face> side;
  std::optional<Polarity> polarity;
  std::optional<Extent> extent;
  std::optional<TrayPlace> tray;
  OSTRACA_FIELDS(id, kind, original, fingerprint, added_as, added_at, mm_per_unit, side, polarity,
                 extent, tray)
};

// An object's original comes first, and then its companions in their order.
struct BagFile {
  std::string id;
  std::string path;
  std::string name;
  std::string sha256;
  std::uint64_t bytes = 0;
  OSTRACA_FIELDS(id, path, name, sha256, bytes)
};

struct BagSettings {
  std::string id;
  ScanOptions stated;
  OSTRACA_FIELDS(id, stated)
};

struct BagRegion {
  std::string name;
  std::string id;
  std::string fingerprint;
  std::vector<FilePoint> points;
  double radius = 0;
  std::vector<std::uint64_t> vertices;
  FilePoint center{};
  double reach = 0;
  std::string by;
  std::string at;
  OSTRACA_FIELDS(name, id, fingerprint, points, radius, vertices, center, reach, by, at)
};

struct BagDecision {
  std::string first;
  std::string second;
  DecisionStatus ruling = DecisionStatus::kConfirmed;
  Relation relation = Relation::kDesign;
  bool stands = false;
  std::string by;
  std::string at;
  std::string note;
  std::optional<Placement> pose;
  std::optional<Transform> transform;
  std::string first_fingerprint;
  std::string second_fingerprint;
  std::optional<MadeWith> made_with;
  OSTRACA_FIELDS(first, second, ruling, relation, stands, by, at, note, pose, transform,
                 first_fingerprint, second_fingerprint, made_with)
};

// One stroke of a SavedReconstruction, with what all its strokes share.
struct BagStroke {
  std::string design;
  std::string id;
  std::string fingerprint;
  int piece = 1;
  Placement pose;
  std::array<double, 2> anchor_mm{};
  std::vector<std::array<double, 2>> part;
  std::array<int, 2> size_px{};
  std::string features;
  bool is_retouched = false;
  std::string by;
  std::string at;
  OSTRACA_FIELDS(design, id, fingerprint, piece, pose, anchor_mm, part, size_px, features,
                 is_retouched, by, at)
};

struct BagTables {
  std::vector<BagObject> objects;
  std::vector<BagFile> files;
  std::vector<BagSettings> settings;
  std::vector<BagRegion> regions;
  std::vector<BagDecision> decisions;  // Oldest first.
  std::vector<BagStroke> reconstructions;
  CatalogResult catalogue;
  std::vector<std::string> withheld_columns;  // Those of the catalogue's that readers did not see.
  OSTRACA_FIELDS(objects, files, settings, regions, decisions, reconstructions, catalogue,
                 withheld_columns)
};

}  // namespace ostraca

#pragma once

// The requests and results of Service's own operations, and what others share with them. Their
// members' names are the JSON that users see.

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evaluation/curve_scores.h"
#include "features/extracted_object.h"
#include "geometry/placement.h"
#include "indexer/ingest.h"
#include "io/source.h"
#include "matching/pattern/options.h"
#include "matching/pattern/verdict.h"
#include "query/surface/options.h"
#include "render/vector_overlay.h"
#include "store/curation/catalog.h"
#include "store/curation/decisions.h"
#include "store/record.h"

namespace ostraca {

// For a result: digits beyond these say nothing.
[[nodiscard]] inline double Rounded(double value) { return std::round(value * 1000) / 1000; }

struct Empty {
  OSTRACA_FIELDS()
};

struct NameRequest {
  std::string name;
  OSTRACA_FIELDS(name)
};

struct Failure {
  std::string id;
  std::string message;
  OSTRACA_FIELDS(id, message)
};

// A decision as it is shown. Its ends are ids with `object:`, `design:` or `region:` before them.
struct DecisionView {
  std::uint64_t number = 0;
  std::string first;
  std::string second;
  DecisionStatus ruling = DecisionStatus::kConfirmed;
  Relation relation = Relation::kDesign;
  std::optional<Placement> pose;
  std::optional<Transform> transform;
  std::string by;
  std::string at;
  std::string note;
  bool stands = false;        // No later one has taken its place.
  bool needs_review = false;  // An end has been replaced by a new version since.
  OSTRACA_FIELDS(number, first, second, ruling, relation, pose, transform, by, at, note, stands,
                 needs_review)
};

// What an operation is about: an id, with `design:` or `object:` before it if need be, or a file
// that is not stored.
struct ObjectRef {
  std::string name;
  std::optional<SourceFile> file;
  ScanOptions settings;  // For the file.
  OSTRACA_FIELDS(name, file, settings)
};

struct Summary {
  std::string id;
  std::uint64_t key = 0;
  Kind kind = Kind::kSherd;
  std::optional<Extent> extent;
  std::optional<Units> units;
  std::optional<double> mm_per_px;
  ScaleSource scale_basis = ScaleSource::kUnknown;
  bool approximate_scale = false;
  std::optional<Polarity> polarity;
  std::optional<GeometryStats> contents;
  std::string source;
  bool source_missing = false;
  bool stale = false;
  std::vector<std::string> missing_companions;
  std::vector<std::string> warnings;
  CatalogEntry catalog;
  OSTRACA_FIELDS(id, key, kind, extent, units, mm_per_px, scale_basis, approximate_scale, polarity,
                 contents, source, source_missing, stale, missing_companions, warnings, catalog)
};

struct ListRequest {
  std::optional<Collection> collection;  // Objects and then designs, if none.
  std::string prefix;
  std::vector<std::string> where;  // See FilterByCatalog.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  OSTRACA_FIELDS(collection, prefix, where, offset, limit)
};

struct ListResult {
  std::vector<Summary> objects;
  std::vector<Summary> designs;
  std::size_t total = 0;
  std::optional<std::size_t> next;
  OSTRACA_FIELDS(objects, designs, total, next)
};

struct AddedFile {
  std::string path;
  Outcome outcome = Outcome::kFailed;
  std::string message;
  std::vector<Summary> objects;
  ErrorKind error = ErrorKind::kBadInput;
  OSTRACA_FIELDS(path, outcome, message, objects)
};

struct ShowRequest {
  std::string name;
  bool pictures = false;
  bool analysis = false;  // Adds pictures of an object's salient points and segments.
  OSTRACA_FIELDS(name, pictures, analysis)
};

struct ShowResult {
  Summary summary;
  std::optional<FoundFace> face;
  std::string stored_at;  // The original's path in the archive.
  Version current;
  std::vector<Version> earlier;
  std::vector<std::string> tray;  // The ids of all sherds from the same file, if there are several.
  std::vector<DecisionView> decisions;
  std::vector<NamedBytes> pictures;
  OSTRACA_FIELDS(summary, face, stored_at, current, earlier, tray, decisions, pictures)
};

struct SegmentResult {
  std::vector<Summary> objects;
  double mask_mm_per_px = kHeightMapMmPerPx;
  std::vector<NamedBytes> pictures;
  OSTRACA_FIELDS(objects, mask_mm_per_px, pictures)
};

struct SetRequest {
  std::string name;
  ScanOptions changes;
  bool flip = false;  // Takes the side opposite the one in use.
  // Corners in the file's frame and units: x and y, with z unless the tray lies near the xy plane.
  std::vector<std::vector<double>> outline;
  OSTRACA_FIELDS(name, changes, flip, outline)
};

struct RenameRequest {
  std::string name;
  std::string new_id;
  OSTRACA_FIELDS(name, new_id)
};

struct ChangeResult {
  std::vector<Summary> objects;
  OSTRACA_FIELDS(objects)
};

struct RemoveRequest {
  std::vector<std::string> names;
  OSTRACA_FIELDS(names)
};

struct RemoveResult {
  std::vector<std::string> removed;
  std::vector<StoredFile> deleted_originals;
  std::vector<StoredFile> kept_originals;  // Other records need them.
  std::string note;
  OSTRACA_FIELDS(removed, deleted_originals, kept_originals, note)
};

struct SearchRequest {
  ObjectRef subject;
  SearchOptions options;
  // If not empty, only these ids are searched.
  std::vector<std::string> among;
  // If not empty, only the part of the subject within this polygon is: millimetres right and down
  // from the centre of a sherd's face, or from the corner of a drawing's picture.
  std::vector<std::array<double, 2>> region;
  bool pictures = false;
  std::vector<std::string> where;  // Of what is found; see FilterByCatalog.
  bool laid = false;               // Gives each hit what it takes to draw the fit.
  OSTRACA_FIELDS(subject, options, among, region, pictures, where, laid)
};

struct Match {
  std::string design;  // One of these two is what was found, and the other is empty.
  std::string object;
  double score = 0;
  Verdict verdict = Verdict::kUncertain;
  std::optional<double> chance_hits;
  double chamfer_mm = 0;
  double overlap_mm2 = 0;
  std::optional<double> agreement;
  Placement pose;
  std::optional<Placement> second_pose;  // Of another stroke of the same design.
  std::vector<DecisionView> decisions;
  CatalogEntry catalog;  // Of what was found.
  std::optional<WarpedOverlay> laid;
  OSTRACA_FIELDS(design, object, score, verdict, chance_hits, chamfer_mm, overlap_mm2, agreement,
                 pose, second_pose, decisions, catalog, laid)
};

struct SearchResult {
  std::string query;
  Verdict verdict = Verdict::kUncertain;
  std::vector<Match> hits;
  std::vector<std::string> warnings;
  std::vector<NamedBytes> pictures;
  std::vector<Failure> failed;  // Records that should have been searched, and could not be.
  OSTRACA_FIELDS(query, verdict, hits, warnings, pictures, failed)
};

struct SimilarRequest {
  ObjectRef subject;
  // What is marked: all within `radius` of any of `at`, in the file's frame and units; or these
  // vertices of the file; or with neither, all of it.
  std::vector<FilePoint> at;
  double radius = 0;
  std::vector<std::uint64_t> vertices;
  SimilarOptions options;
  std::vector<std::string> within;  // If not empty, only these ids are searched.
  bool others = false;              // Leaves out the subject's own object.
  bool pictures = false;
  std::vector<std::string> where;
  bool thumbnails = false;
  std::optional<FilePoint> up;  // The direction in the query's file that is up in the pictures.
  OSTRACA_FIELDS(subject, at, radius, vertices, options, within, others, pictures, where,
                 thumbnails, up)
};

// A place seen square on, turned as the query is, with what is marked in colour.
struct PlacePicture {
  Bytes png;
  double units_per_px = 0;          // Those of the object's file.
  std::optional<double> mm_per_px;  // None where nobody has stated a relief's units.
  OSTRACA_FIELDS(png, units_per_px, mm_per_px)
};

// The disc that stands for what was marked, in the frame and units of the query's file.
struct MarkedPlace {
  FilePoint center{};
  double radius = 0;
  FilePoint normal{};
  std::optional<PlacePicture> thumbnail;
  OSTRACA_FIELDS(center, radius, normal, thumbnail)
};

// Places and lengths are in the frame and units of the found object's file.
struct SimilarHit {
  std::string object;
  Kind kind = Kind::kRelief;
  FilePoint center{};
  double radius = 0;
  FilePoint normal{};
  double score = 0;
  bool mirrored = false;
  double scale = 1;
  double residual = 0;
  double fusion = 0;
  Transform transform{};                // From the query's file.
  std::vector<DecisionView> decisions;  // If it is a saved region, and so is the query.
  std::optional<PlacePicture> thumbnail;
  OSTRACA_FIELDS(object, kind, center, radius, normal, score, mirrored, scale, residual, fusion,
                 transform, decisions, thumbnail)
};

struct SimilarResult {
  std::string query;
  bool featureless = false;
  std::vector<SimilarHit> hits;
  std::vector<std::string> warnings;
  std::vector<NamedBytes> pictures;
  std::optional<MarkedPlace> marked;
  std::vector<Failure> failed;  // As in SearchResult.
  OSTRACA_FIELDS(query, featureless, marked, hits, warnings, pictures, failed)
};

struct WeightsRequest {
  std::optional<NamedBytes> file;
  bool shipped = false;  // Goes back to those that came with the program.
  OSTRACA_FIELDS(file, shipped)
};

struct WeightsResult {
  std::string id;
  bool shipped = true;
  std::string note;
  std::size_t stale = 0;  // Sherds that are still to be renewed.
  OSTRACA_FIELDS(id, shipped, note, stale)
};

struct EvaluateRequest {
  std::optional<NamedBytes> labels;  // A table of sherds and their designs.
  std::vector<NamedBytes> masks;     // See ReadMask.
  bool pictures = false;
  OSTRACA_FIELDS(labels, masks, pictures)
};

struct SherdRank {
  std::string id;
  std::string design;
  std::optional<std::size_t> rank;  // None if it is beyond the curve.
  Verdict verdict = Verdict::kNone;
  OSTRACA_FIELDS(id, design, rank, verdict)
};

struct SearchScores {
  std::vector<double> cmc;  // The share of sherds whose design is within rank 1, 2 and so on.
  double map = 0;           // Of finding each design's sherds among the labelled ones.
  int right_matches = 0;
  int wrong_matches = 0;
  std::vector<SherdRank> sherds;
  OSTRACA_FIELDS(cmc, map, right_matches, wrong_matches, sherds)
};

struct MaskScores {
  std::string id;
  CurveScores scores;
  OSTRACA_FIELDS(id, scores)
};

struct EvaluateResult {
  std::optional<SearchScores> search;
  std::optional<CurveScores> curves;  // The mean over the masks.
  std::vector<MaskScores> masks;
  std::vector<Failure> failed;  // Rows and masks that could not be used.
  std::vector<NamedBytes> pictures;
  OSTRACA_FIELDS(search, curves, masks, failed, pictures)
};

}  // namespace ostraca

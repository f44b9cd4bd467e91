#pragma once

// Listing and describing objects and designs, and downloading their files as they were added.

#include <array>

#include "service/context.h"
#include "service/decisions.h"
#include "service/provenance.h"
#include "store/curation/catalog.h"

namespace ostraca {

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
  std::vector<Notice> notices;  // The warnings again, each split into its cause and remedy.
  std::optional<double> mm_per_unit;
  std::optional<Face> side;
  bool side_in_doubt = false;
  bool is_rubbing = false;
  bool is_reconstructed = false;
  OSTRACA_FIELDS(id, key, kind, extent, units, mm_per_px, scale_basis, approximate_scale, polarity,
                 contents, source, source_missing, stale, missing_companions, warnings, catalog,
                 notices, mm_per_unit, side, side_in_doubt, is_rubbing, is_reconstructed)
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

struct ShowRequest {
  std::string name;
  bool pictures = false;
  bool analysis = false;  // Adds pictures of an object's salient points and segments.
  OSTRACA_FIELDS(name, pictures, analysis)
};

// It has the summary's members itself, and again under `summary`, as lists give them.
struct ShowResult : Summary {
  Summary summary;
  std::optional<FoundFace> face;
  std::optional<Finish> finish;  // Of a sherd, unless its features are stale.
  std::string stored_at;         // The original's path in the archive.
  Version current;
  std::vector<Version> earlier;
  std::vector<std::string> tray;  // The ids of all sherds from the same file, if there are several.
  std::vector<DecisionView> decisions;
  std::vector<NamedBytes> pictures;
  std::optional<Provenance> reconstruction;  // NOLINTNEXTLINE(*-shadowing-base-method)
  OSTRACA_FIELDS(id, key, kind, extent, units, mm_per_px, scale_basis, approximate_scale, polarity,
                 contents, source, source_missing, stale, missing_companions, warnings, catalog,
                 notices, mm_per_unit, side, side_in_doubt, is_rubbing, is_reconstructed, summary,
                 face, finish, stored_at, current, earlier, tray, decisions, pictures,
                 reconstruction)
};

inline constexpr std::string_view kSourceChanged =
    "its watched file changed after it was stored, so this may be an unfinished copy; see the "
    "files that are set aside";

struct KnownRequest {
  std::string name;
  std::optional<Collection> only;
  OSTRACA_FIELDS(name, only)
};

struct KnownResult {
  bool known = false;
  OSTRACA_FIELDS(known)
};

enum class Shown { kRelief, kCurves, kTray };
constexpr auto EnumNames(Shown /*tag*/) { return std::array{"relief", "curves", "tray"}; }

struct PictureRequest {
  std::string name;
  Shown of = Shown::kRelief;
  OSTRACA_FIELDS(name, of)
};

// Whether a name is an id, rather than a path.
[[nodiscard]] KnownResult IsKnown(const Context& context, const KnownRequest& request);

// One of the pictures that ShowObject gives.
[[nodiscard]] NamedBytes Picture(const Context& context, const PictureRequest& request);

// Of a record alone; and with whether each is stale, and as much of the catalogue as the caller may
// see.
[[nodiscard]] Summary Summarise(const Record& record);
[[nodiscard]] std::vector<Summary> Summarise(const Context& context,
                                             const std::vector<Record>& records);

[[nodiscard]] ListResult ListObjects(const Context& context, const ListRequest& request = {});
[[nodiscard]] ShowResult ShowObject(const Context& context, const ShowRequest& request);

struct OriginalRequest {
  std::string name;
  std::optional<std::size_t> version;  // Counted from 1; the current one if none.
  std::string companion;               // If not empty, this file of the original's.
  OSTRACA_FIELDS(name, version, companion)
};

// Refuses a file that shows something held or removed, and for a read-only caller one that may give
// a location away.
[[nodiscard]] NamedBytes DownloadOriginal(const Context& context, const OriginalRequest& request);

inline constexpr OperationId<ListRequest, ListResult> kList{"list"};
inline constexpr OperationId<ShowRequest, ShowResult> kShow{"show"};
inline constexpr OperationId<KnownRequest, KnownResult> kIsKnown{"known"};
inline constexpr OperationId<PictureRequest, NamedBytes> kPicture{"picture"};
inline constexpr OperationId<OriginalRequest, NamedBytes> kOriginal{"original"};

}  // namespace ostraca

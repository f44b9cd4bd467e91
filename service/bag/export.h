#pragma once

#include "io/bagit/writer.h"
#include "service/context.h"

namespace ostraca {

// The archive as a BagIt bag, for a repository or a partner.

struct ExportRequest {
  // Selects objects, and with them the designs that a decision links them to.
  std::vector<std::string> where;
  bool with_withheld = false;  // Adds the withheld columns, and the notes of decisions.
  // Adds columns of coordinates, georeferenced scans, and files whose tags may hold a position.
  bool with_locations = false;
  OSTRACA_FIELDS(where, with_withheld, with_locations)
};

struct ExportResult {
  std::size_t objects = 0;
  std::size_t designs = 0;
  std::size_t decisions = 0;
  std::size_t regions = 0;
  std::uint64_t bytes = 0;
  std::vector<std::string> columns;
  std::vector<Failure> left_out;  // Those that have rows, but no original; with the reason.
  std::vector<std::string> warnings;
  std::vector<Notice> notices;
  OSTRACA_FIELDS(objects, designs, decisions, regions, bytes, columns, left_out, warnings, notices)
};

struct PlannedBag {
  ExportResult result;
  std::vector<BagEntry> entries;
};

// Nothing that is on hold is in it. The context must be an editor's.
[[nodiscard]] PlannedBag PlanBag(const Context& context, const ExportRequest& request);

// Over HTTP a bag is a ZIP file, which is made in memory and so may be no larger than this.
inline constexpr std::uint64_t kLargestZippedBag = std::uint64_t{480} << 20U;

// What the bag would hold, and what it would leave out.
[[nodiscard]] ExportResult PreviewBag(const Context& context, const ExportRequest& request);
[[nodiscard]] NamedBytes ExportZippedBag(const Context& context, const ExportRequest& request);

inline constexpr OperationId<ExportRequest, ExportResult> kPreviewBag{"preview_bag"};
inline constexpr OperationId<ExportRequest, NamedBytes> kExportBag{"export_bag"};

}  // namespace ostraca

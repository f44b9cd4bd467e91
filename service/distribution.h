#pragma once

#include <array>

#include "service/context.h"
#include "store/curation/decisions.h"

namespace ostraca {

// Where each design occurs, and which places share designs: `table` and `links`. A place is a value
// of a catalogue's column, such as a site.

struct DistributionRequest {
  std::string by;                  // The column.
  std::vector<std::string> where;  // Of the sherds.
  bool confirmed = false;          // Leaves out what is only proposed.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  OSTRACA_FIELDS(by, where, confirmed, offset, limit)
};

// The sherds of one design at one place.
struct TableCell {
  std::string value;  // Empty for the sherds that have none.
  std::vector<std::string> confirmed;
  std::vector<std::string> proposed;
  OSTRACA_FIELDS(value, confirmed, proposed)
};

struct DesignRow {
  std::optional<std::string> design;  // None if it is undrawn.
  std::optional<std::string> group;   // The group of an undrawn design.
  std::size_t confirmed = 0;
  std::size_t proposed = 0;
  std::vector<TableCell> cells;  // Those that have any sherds.
  OSTRACA_FIELDS(design, group, confirmed, proposed, cells)
};

struct TableResult {
  std::string by;
  std::vector<std::string> values;  // Those of these rows' cells, in counting order.
  std::vector<DesignRow> rows;      // The commonest design first.
  std::size_t total = 0;
  std::optional<std::size_t> next;
  std::vector<std::string> warnings;
  std::vector<Notice> notices;
  MadeWith made_with;
  OSTRACA_FIELDS(by, values, rows, total, next, warnings, notices, made_with)
};

enum class LinkStatus { kConfirmed, kProposed };
constexpr auto EnumNames(LinkStatus /*tag*/) { return std::array{"confirmed", "proposed"}; }

// One design, paddle or vessel that occurs at both places.
struct SharedItem {
  Relation relation = Relation::kDesign;
  LinkStatus status = LinkStatus::kProposed;
  std::optional<std::string> design;  // None if it is undrawn, or less sure than `status` says.
  std::optional<std::string> group;
  std::vector<std::string> first_sherds;
  std::vector<std::string> second_sherds;
  OSTRACA_FIELDS(relation, status, design, group, first_sherds, second_sherds)
};

struct PlaceLink {
  std::string first;
  std::string second;
  // Counts of `shared`. Paddles and vessels are only ever confirmed.
  std::size_t confirmed_designs = 0;
  std::size_t proposed_designs = 0;
  std::size_t paddles = 0;
  std::size_t vessels = 0;
  std::vector<SharedItem> shared;
  OSTRACA_FIELDS(first, second, confirmed_designs, proposed_designs, paddles, vessels, shared)
};

struct LinkedPlace {
  std::string value;
  std::size_t confirmed_sherds = 0;
  std::size_t proposed_sherds = 0;
  OSTRACA_FIELDS(value, confirmed_sherds, proposed_sherds)
};

struct LinksResult {
  std::string by;
  std::vector<LinkedPlace> places;  // All that have a sherd of a known design, linked or not.
  std::vector<PlaceLink> links;     // The strongest first.
  std::size_t total = 0;
  std::optional<std::size_t> next;
  std::vector<std::string> warnings;
  std::vector<Notice> notices;
  MadeWith made_with;
  OSTRACA_FIELDS(by, places, links, total, next, warnings, notices, made_with)
};

[[nodiscard]] TableResult TabulateDesigns(const Context& context,
                                          const DistributionRequest& request);
// A row for each design and place, with the design's catalogue fields.
[[nodiscard]] NamedBytes ExportTable(const Context& context, const DistributionRequest& request);
// A row for each sherd that the table counts, with its own.
[[nodiscard]] NamedBytes ExportTableSherds(const Context& context,
                                           const DistributionRequest& request);

[[nodiscard]] LinksResult LinkPlaces(const Context& context, const DistributionRequest& request);
// A row for each thing that two places share.
[[nodiscard]] NamedBytes ExportLinks(const Context& context, const DistributionRequest& request);
[[nodiscard]] NamedBytes ExportGraphMl(const Context& context, const DistributionRequest& request);

inline constexpr OperationId<DistributionRequest, TableResult> kDesignTable{"table"};
inline constexpr OperationId<DistributionRequest, NamedBytes> kExportTable{"export_table"};
inline constexpr OperationId<DistributionRequest, NamedBytes> kExportTableSherds{
    "export_table_sherds"};
inline constexpr OperationId<DistributionRequest, LinksResult> kLinks{"links"};
inline constexpr OperationId<DistributionRequest, NamedBytes> kExportLinks{"export_links"};
inline constexpr OperationId<DistributionRequest, NamedBytes> kExportGraphMl{"export_graphml"};

}  // namespace ostraca

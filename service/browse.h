#pragma once

// Filtering a large collection by text and by the catalogue.

#include <map>

#include "io/source.h"
#include "service/context.h"

namespace ostraca {

struct BrowseRequest {
  // Each of its words must be part of the id or of a catalogue field, in any case of letters and
  // with or without accents.
  std::string text;
  std::vector<std::string> where;  // See FilterByCatalog.
  std::optional<Kind> kind;
  OSTRACA_FIELDS(text, where, kind)
};

// The field by which a record was found.
struct FoundField {
  std::string column;
  std::string value;
  bool is_exact = false;  // It is the whole of the text.
  OSTRACA_FIELDS(column, value, is_exact)
};

struct BrowseResult {
  std::vector<std::string> sherds;
  std::vector<std::string> reliefs;
  std::vector<std::string> designs;
  // By full name, such as `object:s09`; for the first thousand of each kind that a text found.
  std::map<std::string, FoundField> fields;
  OSTRACA_FIELDS(sherds, reliefs, designs, fields)
};

struct ValuesRequest {
  std::string column;
  std::string text;  // Only the values that have this in them.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  OSTRACA_FIELDS(column, text, offset, limit)
};

struct CountedValue {
  std::string value;
  std::size_t count = 0;
  OSTRACA_FIELDS(value, count)
};

struct ValuesResult {
  std::vector<CountedValue> values;
  std::size_t total = 0;
  std::optional<std::size_t> next;
  OSTRACA_FIELDS(values, total, next)
};

// All the ids at once, in counting order; but first those whose id, or one of whose fields, is
// exactly the text. It reads keys, not records.
[[nodiscard]] BrowseResult Browse(const Context& context, const BrowseRequest& request);
// The same with their fields, as a file that can be imported as a catalogue.
[[nodiscard]] NamedBytes ExportBrowsed(const Context& context, const BrowseRequest& request);

// The values of a catalogue's column, the commonest first. Those that differ only in case are one.
[[nodiscard]] ValuesResult ColumnValues(const Context& context, const ValuesRequest& request);

inline constexpr OperationId<BrowseRequest, BrowseResult> kBrowse{"browse"};
inline constexpr OperationId<BrowseRequest, NamedBytes> kExportBrowsed{"export_browsed"};
inline constexpr OperationId<ValuesRequest, ValuesResult> kCatalogValues{"catalog_values"};

}  // namespace ostraca

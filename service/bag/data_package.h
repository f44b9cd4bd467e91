#pragma once

#include "io/bagit/reader.h"
#include "io/bagit/writer.h"
#include "service/bag/tables.h"

namespace ostraca {

// The tables as a Tabular Data Package (Frictionless Data, version 1): CSV files, and a
// datapackage.json that describes every column.

[[nodiscard]] std::vector<BagEntry> EncodeDataPackage(const BagTables& tables,
                                                      const MadeWith& made_with);

// Throws kBadInput, naming the file and the row. Columns that it does not know are passed over.
[[nodiscard]] BagTables DecodeDataPackage(const BagReader& bag);

}  // namespace ostraca

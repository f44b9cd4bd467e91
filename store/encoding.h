#pragma once

// The stored form of records. The JSON library is slow to compile, so it stays here.

#include <string>

#include "store/record.h"

namespace ostraca {

[[nodiscard]] std::string Encode(const Record& record);
[[nodiscard]] Record DecodeRecord(const std::string& stored);

// Equal for records whose features were made from the same file, in the same way.
[[nodiscard]] std::string ExtractionDigest(const Record& record);

}  // namespace ostraca

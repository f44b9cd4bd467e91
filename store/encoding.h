#pragma once

// The stored forms of values. The serialisation libraries are slow to compile, so they stay here.

#include <string>

#include "features/pattern/pattern.h"
#include "features/pattern/relief.h"
#include "store/record.h"

namespace ostraca {

[[nodiscard]] std::string Encode(const Record& record);
[[nodiscard]] std::string Encode(const Pattern& pattern);
[[nodiscard]] std::string Encode(const Tracing& tracing);

[[nodiscard]] Record DecodeRecord(const std::string& stored);
[[nodiscard]] Pattern DecodePattern(std::string stored);
[[nodiscard]] Tracing DecodeTracing(std::string stored);

}  // namespace ostraca

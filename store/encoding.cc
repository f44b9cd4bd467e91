#include "store/encoding.h"

#include <utility>

#include "base/binary.h"
#include "base/json.h"

namespace ostraca {

std::string Encode(const Record& record) { return ToText(record); }
std::string Encode(const Pattern& pattern) { return ToBinary(pattern); }
std::string Encode(const Tracing& tracing) { return ToBinary(tracing); }

Record DecodeRecord(const std::string& stored) { return Json::parse(stored).get<Record>(); }
Pattern DecodePattern(std::string stored) { return FromBinary<Pattern>(std::move(stored)); }
Tracing DecodeTracing(std::string stored) { return FromBinary<Tracing>(std::move(stored)); }

}  // namespace ostraca

#include "store/encoding.h"

#include "base/json.h"

namespace ostraca {

std::string Encode(const Record& record) { return ToText(record); }

Record DecodeRecord(const std::string& stored) { return Json::parse(stored).get<Record>(); }

}  // namespace ostraca

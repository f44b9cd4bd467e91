#include "store/encoding.h"

#include "base/json.h"

namespace ostraca {

std::string Encode(const Record& record) { return ToText(record); }

Record DecodeRecord(const std::string& stored) { return Json::parse(stored).get<Record>(); }

std::string ExtractionDigest(const Record& record) {
  const Version& version = record.current;
  return Sha256(AsBytes(ToText(Json::array(
      {version.original.Fingerprint(), version.settings, version.place, record.stamp}))));
}

}  // namespace ostraca

#include "base/json.h"

#include <vector>

namespace ostraca {

std::string ToText(Json json, int indent) {
  for (std::vector<Json*> pending{&json}; !pending.empty();) {
    Json& value = *pending.back();
    pending.pop_back();
    if (value.is_binary()) value = ToBase64(value.get_binary());
    if (!value.is_structured()) continue;
    for (Json& member : value) pending.push_back(&member);
  }
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json ParseJson(std::string_view text) {
  // Without limits, the library's recursive copies and linear searches could be abused.
  constexpr int kMaxDepth = 16;
  constexpr std::size_t kMaxNames = 20'000;
  constexpr std::size_t kMaxValues = 8'000'000;
  std::size_t names = 0;
  std::size_t values = 0;
  const auto bound = [&](int depth, Json::parse_event_t event, const Json& /*parsed*/) {
    names += event == Json::parse_event_t::key || event == Json::parse_event_t::object_end ? 1 : 0;
    if (depth > kMaxDepth || names > kMaxNames || ++values > kMaxValues)
      Fail(ErrorKind::kUsage, "the JSON is nested too deeply, or has too many members");
    return true;
  };
  try {
    return Json::parse(text, bound);
  } catch (const Json::exception& error) {
    Fail(ErrorKind::kUsage, "not JSON: {:.300}", error.what());
  }
}

Bytes ToCbor(const Json& json) { return Json::to_cbor(json); }

Json FromCbor(ByteView bytes) { return Json::from_cbor(bytes.begin(), bytes.end()); }

}  // namespace ostraca

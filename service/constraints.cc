#include "service/constraints.h"

#include <map>
#include <vector>

#include "service/add.h"
#include "service/bag/tables.h"
#include "service/browse.h"
#include "service/compare.h"
#include "service/display.h"
#include "service/distribution.h"
#include "service/holds.h"
#include "service/reconstruct.h"
#include "service/regions.h"
#include "service/search.h"
#include "service/validation.h"

namespace ostraca {
namespace {

// JSON Schema keywords for a member. Those on numbers apply to the numbers within a list too.
using Rules = std::map<std::string, Json>;

Json Range(double min, double max) { return {{"minimum", min}, {"maximum", max}}; }
Json AtMost(std::size_t count) { return {{"maxItems", count}}; }
Json Note(const std::string& text) { return {{"description", text}}; }
Json UpToBytes(std::size_t count) { return Note(fmt::format("Up to {} bytes.", count)); }

Json Points(double max_coordinate) {
  Json rule = Range(-max_coordinate, max_coordinate);
  rule.update(AtMost(10'000));
  return rule;
}

struct Constraints {
  std::vector<std::string> required;
  Rules rules;
};

template <class T>
std::pair<std::string, Constraints> On(std::vector<std::string> required, Rules rules = {}) {
  return {schema::Title(typeid(T)), {std::move(required), std::move(rules)}};
}

const std::map<std::string, Constraints>& AllConstraints() {
  static const Json kFlat = Points(1e4);
  static const Json kInFile = Points(1e12);
  static const Json kRadius = Range(0, 1e12);
  static const Json kNameOrFile = Note("An id. Either this or `file` is needed.");
  // clang-format off
  static const std::map<std::string, Constraints> kAll{
    On<SourceFile>({"name", "bytes"}),
    On<ScanOptions>({}, {{"mm_per_px", Range(1e-4, 100)}, {"mm_per_level", Range(1e-9, 1e4)},
                         {"mm_per_unit", Range(1e-9, 1e9)}, {"length_mm", Range(1, 1e6)},
                         {"page", Range(1, 1e5)}}),
    On<Placement>({}, {{"x_mm", Range(-1e4, 1e4)}, {"y_mm", Range(-1e4, 1e4)},
                       {"turn_deg", Range(-360, 360)}, {"scale", Range(0.1, 10)}}),
    On<Incoming>({"file"}),
    On<UploadRequest>({"name"}),
    On<CompanionRequest>({"name", "companion"}),
    On<SetRequest>({}, {{"outline", Points(1e9)}}),
    On<RenameRequest>({"name", "new_id"}),
    On<RemoveRequest>({"names"}),
    On<HoldRequest>({"names"}, {{"by", UpToBytes(kLongestName)}, {"note", UpToBytes(kLongestNote)}}),
    On<ValuesRequest>({"column"}),
    On<MeshRequest>({}, {{"vertices", Range(1000, 2e6)}}),

    On<ObjectRef>({}, {{"name", kNameOrFile}}),
    On<SearchOptions>({}, {{"top", Range(1, 1e6)}, {"scale_range", Range(0, kWidestScaleRange)}}),
    On<SearchRequest>({"subject"}, {{"region", kFlat}}),
    On<SimilarOptions>({}, {{"top", Range(1, kMaxSimilarHits)}}),
    On<Example>({"name"}, {{"at", kInFile}, {"radius", kRadius}}),
    On<SimilarRequest>({"subject"}, {{"at", kInFile}, {"radius", kRadius}, {"up", Range(-1e12, 1e12)},
                                     {"like", AtMost(kMaxExamples)}, {"unlike", AtMost(kMaxExamples)},
                                     {"min_radius_mm", Range(0, 1e9)}, {"max_radius_mm", Range(0, 1e9)}}),
    On<Compared>({}, {{"name", kNameOrFile}, {"at", kInFile}, {"radius", kRadius}}),
    On<CompareRequest>({"first", "second"}),
    On<SherdAdjustment>({"object"}, {{"region", kFlat}}),
    On<ReconstructRequest>({"sherds"}),
    On<SaveReconstructionRequest>({"name", "reconstruction"}, {{"by", UpToBytes(kLongestName)}}),
    On<DistributionRequest>({"by"}),
    On<FigureRequest>({}, {{"rank", Range(1, 1e6)}}),
    On<PageOptions>({}, {{"width_mm", Range(60, 2000)}, {"dpi", Range(50, 2400)},
                         {"scale", Range(1e-4, 100)}}),

    On<DecideRequest>({"first", "second"}, {{"by", UpToBytes(kLongestName)},
                                            {"note", UpToBytes(kLongestNote)}}),
    On<SaveRegionRequest>({"name", "object"}, {{"at", kInFile}, {"radius", kRadius},
                                               {"by", UpToBytes(kLongestName)}}),

    On<TrayPlace>({}, {{"outline", kInFile}, {"number", Range(0, 1e6)}, {"page", Range(0, 1e5)}}),
    On<BagObject>({"id", "kind", "fingerprint", "added_as", "added_at"}),
    On<BagFile>({"id", "path", "name", "sha256"}),
    On<BagRegion>({"name", "id", "center"}, {{"points", kInFile}, {"radius", kRadius}}),
    On<BagDecision>({"first", "second", "ruling", "relation", "stands"}),
    On<BagStroke>({"design", "id", "size_px"}, {{"part", kFlat}, {"anchor_mm", Range(-1e4, 1e4)},
                                                {"piece", Range(1, 1000)}, {"size_px", Range(1, 20'000)}}),
  };
  // clang-format on
  return kAll;
}

void Apply(const Json& rule, Json& member) {
  Json* number = &member;
  while (number->contains("items")) number = &(*number)["items"];
  for (const auto& [keyword, value] : rule.items()) {
    const bool is_bound = keyword == "minimum" || keyword == "maximum";
    (is_bound ? *number : member)[keyword] =
        is_bound && SchemaType(*number) == "integer" ? Json(value.get<std::int64_t>()) : value;
  }
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the schema.
Json Constrain(Json schema) {
  if (schema.contains("items")) schema["items"] = Constrain(std::move(schema["items"]));
  if (!schema.contains("properties")) return schema;
  for (Json& member : schema["properties"]) member = Constrain(std::move(member));
  const auto found = AllConstraints().find(schema.value("title", ""));
  if (found == AllConstraints().end()) return schema;
  for (const auto& [name, rule] : found->second.rules) Apply(rule, schema["properties"].at(name));
  for (const std::string& name : found->second.required) {
    schema["properties"].at(name).erase("default");
    schema["required"].push_back(name);
  }
  return schema;
}

}  // namespace ostraca

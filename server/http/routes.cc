#include "server/http/routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/schema.h"
#include "base/text.h"

namespace ostraca {
namespace {

std::string Unescaped(const std::string& text) {
  std::string plain = UnescapeUri(text);
  if (plain.empty() && !text.empty()) Fail(ErrorKind::kUsage, "the address has a stray %");
  return plain;
}

// What stands for the route's `{member}`; none if the path is not the route's.
std::optional<std::string> MatchPath(const Route& route, const std::string& path) {
  const std::size_t open = route.path.find('{');
  if (open == std::string_view::npos) return path == route.path ? std::optional("") : std::nullopt;
  const std::string_view after = route.path.substr(route.path.find('}') + 1);
  if (path.size() <= open + after.size() || !path.starts_with(route.path.substr(0, open)) ||
      !path.ends_with(after))
    return std::nullopt;
  return Unescaped(path.substr(open, path.size() - open - after.size()));
}

void Assign(Json& member, const Json& schema, const std::string& name, const std::string& text) {
  const bool is_list = SchemaType(schema) == "array";
  if (!is_list && !member.is_null()) Fail(ErrorKind::kUsage, "{} is given twice", name);
  // What is not of its type stays text, for the schema to refuse.
  Json value = text;
  if (SchemaType(is_list ? schema["items"] : schema) != "string" && text.size() < 40) {
    if (Json parsed = Json::parse(text, nullptr, false); parsed.is_number() || parsed.is_boolean())
      value = std::move(parsed);
  }
  if (is_list) return member.push_back(std::move(value));
  member = std::move(value);
}

void TakeQuery(const std::vector<Parameter>& parameters, std::string query, Json& request) {
  std::ranges::replace(query, '+', ' ');
  for (std::size_t start = 0, end = 0; start < query.size(); start = end + 1) {
    end = std::min(query.find('&', start), query.size());
    const std::string pair = query.substr(start, end - start);
    if (pair.empty()) continue;
    const std::size_t sign = pair.find('=');
    const std::string name = Unescaped(pair.substr(0, sign));
    const auto known = std::ranges::find(parameters, name, &Parameter::name);
    if (known == parameters.end())
      Fail(ErrorKind::kUsage, "{:.100} is not a parameter here; see /api/openapi.json", name);
    Assign(request[known->place], known->schema, name,
           sign == std::string::npos ? "true" : Unescaped(pair.substr(sign + 1)));
  }
}

}  // namespace

std::string_view Route::PathParam() const {
  const std::size_t open = path.find('{');
  return open == std::string_view::npos ? "" : path.substr(open + 1, path.find('}') - open - 1);
}

const std::vector<Route>& Routes() {
  using enum Route::BodyType;
  constexpr std::string_view kCsv = "text/csv; charset=utf-8";
  // clang-format off
  static const std::vector<Route> kAll{
    {"GET", "/health", kQuery, "/health", "Whether the archive can be read and written. It needs no token."},
    {"GET", "/api/openapi.json", kQuery, "/openapi", "This description."},
    {"GET", "/api/status", kQuery, "status", "Counts, the queue, failures, and the last and next reindex and backup."},

    {"GET", "/api/browse", kQuery, "browse", "The ids of all that a text and conditions find, by kind."},
    {"GET", "/api/browse.csv", kQuery, "export_browsed", "The same with their fields, as a catalogue.", "", kCsv},
    {"GET", "/api/objects", kQuery, "list", "A page of the objects, in counting order.", "object"},
    {"POST", "/api/objects", kFile, "upload", "Adds one scan.", "object"},
    {"GET", "/api/objects/{name}", kQuery, "show", "Describes an object.", "object"},
    {"PATCH", "/api/objects/{name}", kJson, "set", "Corrects how a scan was understood.", "object"},
    {"DELETE", "/api/objects/{names}", kQuery, "remove", "Purges an object. Backups keep their copies.", "object"},
    {"GET", "/api/designs", kQuery, "list", "A page of the designs, in counting order.", "design"},
    {"POST", "/api/designs", kFile, "upload", "Adds one drawing.", "design"},
    {"GET", "/api/designs/{name}", kQuery, "show", "Describes a design.", "design"},
    {"PATCH", "/api/designs/{name}", kJson, "set", "Corrects how a drawing was understood.", "design"},
    {"DELETE", "/api/designs/{names}", kQuery, "remove", "Purges a design. Backups keep their copies.", "design"},
    {"POST", "/api/add", kJson, "add", "Adds several files, or one with its companions. Each has an outcome of its own."},
    {"POST", "/api/companions/{name}", kFile, "add_companion", "Keeps one of a scan's `missing_companions` with it."},
    {"POST", "/api/rename", kJson, "rename", "Changes an id."},
    {"POST", "/api/remove", kJson, "remove", "Purges several objects or designs at the cost of one."},
    {"GET", "/api/pictures/{name}", kQuery, "picture", "A picture of an object or design.", "", "image/png"},
    {"GET", "/api/thumbnails/{name}", kQuery, "thumbnail", "A small picture, with no caption.", "", "image/png"},
    {"GET", "/api/meshes/{name}", kQuery, "mesh", "A lighter copy of a scan, in the frame of its file; in metres if its units are known.", "", "model/gltf-binary"},
    {"POST", "/api/pattern", kJson, "pattern", "The heights, outline and ridges of a sherd or drawing, which may be a file."},
    {"GET", "/api/originals/{name}", kQuery, "original", "A file as it was added.", "", "application/octet-stream"},

    {"POST", "/api/identify", kJson, "identify", "Ranks the designs that a sherd may carry."},
    {"POST", "/api/find", kJson, "find", "Ranks the sherds that carry a design or overlap a sherd, or the designs like a design."},
    {"POST", "/api/similar", kJson, "similar", "Ranks the places that are like a region or a fragment."},
    {"POST", "/api/compare", kJson, "compare", "Registers two objects, regions or sherds, and says how they differ."},
    {"GET", "/api/groups", kQuery, "groups", "A page of the groups of sherds that share a design, the largest first."},
    {"POST", "/api/reconstruct", kJson, "reconstruct", "Rebuilds a design from its sherds, and stores nothing."},
    {"POST", "/api/reconstructions", kJson, "save_reconstruction", "Rebuilds a design from its sherds, and stores it."},
    {"POST", "/api/segment", kJson, "segment", "The relief and curves of an id or a file."},
    {"POST", "/api/evaluate", kJson, "evaluate", "Measures searches and curves against given answers."},
    {"GET", "/api/weights", kQuery, "weights", "The networks' weights that are in use."},
    {"PUT", "/api/weights", kJson, "set_weights", "Changes them. The daemon then renews the sherds' features."},

    {"GET", "/api/table", kQuery, "table", "A page of the designs, each with its sherds by site or by another column."},
    {"GET", "/api/table.csv", kQuery, "export_table", "A row for each design and site.", "", kCsv},
    {"GET", "/api/table-sherds.csv", kQuery, "export_table_sherds", "A row for each sherd that the table counts.", "", kCsv},
    {"GET", "/api/links", kQuery, "links", "A page of the pairs of sites that share designs or paddles, the strongest first."},
    {"GET", "/api/links.csv", kQuery, "export_links", "A row for each thing that two sites share.", "", kCsv},
    {"GET", "/api/links.graphml", kQuery, "export_graphml", "The same as a network.", "", "application/graphml+xml"},
    {"GET", "/api/bag", kQuery, "preview_bag", "What an export would hold, and what it would leave out."},
    {"GET", "/api/bag.zip", kQuery, "export_bag", "The export: a BagIt bag in a ZIP file.", "", "application/zip"},
    {"POST", "/api/bag", kFile, "import_bag", "Merges such a file into the archive."},

    {"GET", "/api/catalog", kQuery, "catalog", "A page of the catalogue."},
    {"POST", "/api/catalog", kFile, "import_catalog", "Takes in a CSV file."},
    {"POST", "/api/catalog/undo", kJson, "undo_import", "Takes back the last import."},
    {"GET", "/api/catalog/columns", kQuery, "columns", "The columns, and which of them read-only tokens see."},
    {"POST", "/api/catalog/columns", kJson, "set_columns", "Opens columns to read-only tokens, or withholds them."},
    {"GET", "/api/catalog/values", kQuery, "catalog_values", "A page of one column's values, the commonest first."},
    {"GET", "/api/catalog.csv", kQuery, "export_catalog", "The catalogue for a spreadsheet.", "", kCsv},
    {"GET", "/api/decisions", kQuery, "decisions", "A page of the history of decisions."},
    {"POST", "/api/decisions", kJson, "decide", "Confirms or rejects a link, or withdraws a decision."},
    {"GET", "/api/decisions.csv", kQuery, "export_decisions", "The history for a spreadsheet.", "", kCsv},
    {"GET", "/api/regions", kQuery, "regions", "A page of the saved regions."},
    {"POST", "/api/regions", kJson, "save_region", "Names a region, which is then region:NAME."},
    {"DELETE", "/api/regions/{name}", kQuery, "remove_region", "Deletes a region on which no decision stands."},
    {"GET", "/api/holds", kQuery, "holds", "The ids on hold."},
    {"POST", "/api/holds", kJson, "hold", "Puts ids on hold, whether or not they are stored."},
    {"POST", "/api/release", kJson, "release", "Lifts holds."},

    {"POST", "/api/reindex", kJson, "reindex", "Reindexes now, and gives the report."},
    {"GET", "/api/report", kQuery, "report", "The report of the last reindex, or of an earlier one."},
    {"GET", "/api/proposals", kQuery, "proposals", "A page of the proposed matches that nobody has decided on."},
    {"POST", "/api/check", kJson, "check", "Verifies the archive, and names the repairs."},
    {"POST", "/api/backup", kJson, "backup", "Backs up to the folder in the daemon's settings."},

    {"GET", "/api/jobs", kQuery, "/jobs", "The caller's jobs."},
    {"GET", "/api/jobs/{id}/result", kQuery, "/job_result", "What the request would have been answered with."},
    {"GET", "/api/jobs/{id}", kQuery, "/job", "A job's progress, once it has ended or `wait` seconds have passed."},
    {"DELETE", "/api/jobs/{id}", kQuery, "/cancel_job", "Cancels a job at its next safe point."},
  };
  // clang-format on
  return kAll;
}

Routed FindRoute(const HttpHead& head) {
  std::vector<std::string_view> methods;
  for (const Route& route : Routes()) {
    const std::optional<std::string> path_param = MatchPath(route, head.path);
    if (path_param && route.method == head.method) return {&route, *path_param};
    if (path_param && std::ranges::count(methods, route.method) == 0)
      methods.push_back(route.method);
  }
  if (methods.empty())
    Fail(ErrorKind::kNotFound, "nothing is at that address; see /api/openapi.json");
  const std::string allowed = fmt::format("{}", fmt::join(methods, ", "));
  throw HttpError(405, ErrorKind::kUsage, "that address takes " + allowed, allowed);
}

std::vector<Parameter> ListParameters(const Route& route, const Json& request_schema) {
  std::vector<Parameter> parameters;
  if (route.body_type == Route::BodyType::kJson) return parameters;
  for (const auto& [name, schema] : request_schema["properties"].items()) {
    if (name == route.PathParam() || name == "bytes" || name == "collection") continue;
    const Json::json_pointer place("/" + name);
    if (SchemaType(schema) != "object") {
      parameters.push_back({name, place, schema});
      continue;
    }
    for (const auto& [inner, member] : schema["properties"].items())
      parameters.push_back({inner, place / inner, member});
  }
  return parameters;
}

Json ParseRequest(const Routed& routed, const Json& request_schema, const HttpHead& head,
                  const std::string& body) {
  const Route& route = *routed.route;
  const Json& members = request_schema["properties"];
  Json request = Json::object();
  if (route.body_type == Route::BodyType::kJson && !body.empty()) request = ParseJson(body);
  if (!request.is_object()) Fail(ErrorKind::kUsage, "the body must be a JSON object");
  TakeQuery(ListParameters(route, request_schema), head.query, request);
  if (const std::string path_param(route.PathParam()); !path_param.empty()) {
    Assign(request[path_param], members[path_param], path_param,
           route.collection.empty() ? routed.path_param
                                    : fmt::format("{}:{}", route.collection, routed.path_param));
  }
  if (members.contains("collection")) request["collection"] = route.collection;
  if (members.contains("/limit/default"_json_pointer) && !request.contains("limit"))
    request["limit"] = members["limit"]["default"];
  ValidateSchema(request, request_schema);
  if (route.body_type == Route::BodyType::kFile) request["bytes"] = Json::binary(ToBytes(body));
  return request;
}

}  // namespace ostraca

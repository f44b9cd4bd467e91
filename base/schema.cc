#include "base/schema.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "base/owned.h"

namespace ostraca {
namespace schema {

Json Of(const char* type) { return {{"type", type}}; }

Json OfInteger(bool is_signed, std::size_t bytes) {
  // JavaScript's numbers are exact up to 2^53.
  const std::int64_t max = bytes == 8 ? 1LL << 53U : std::numeric_limits<int>::max();
  return {{"type", "integer"}, {"minimum", is_signed ? -max : 0}, {"maximum", max}};
}

std::string Title(const std::type_info& type) {
  const Owned<char, free> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr));
  const std::string_view full = name.get();
  return std::string(full.substr(full.rfind(':') + 1));
}

Json OfChoice(const std::vector<std::string>& names) {
  return {{"type", "string"}, {"enum", names}};
}

Json OrNull(Json schema) {
  schema["type"] = Json::array({schema["type"], "null"});
  if (schema.contains("enum")) schema["enum"].push_back(nullptr);
  return schema;
}

Json OfList(Json items, std::optional<std::size_t> size) {
  Json list{{"type", "array"}, {"items", std::move(items)}};
  if (size) list.update({{"minItems", *size}, {"maxItems", *size}});
  return list;
}

Json OfObject() {
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
}

void AddMember(Json& object, const std::string& name, Json member, Requiredness required) {
  object["properties"][name] = std::move(member);
  if (required == Requiredness::kRequired) object["required"].push_back(name);
}

}  // namespace schema

namespace {

[[noreturn]] void Refuse(const std::string& path, const std::string& problem) {
  Fail(ErrorKind::kUsage, "{:.200} {}", path.empty() ? "the whole" : path, problem);
}

void ValidateNumber(const Json& value, const Json& schema, const std::string& path) {
  const bool is_whole = SchemaType(schema) == "integer";
  if (is_whole ? !value.is_number_integer()
               : !value.is_number() || !std::isfinite(value.get<double>()))
    Refuse(path, is_whole ? "must be a whole number" : "must be a number");
  const double min = schema.value("minimum", -HUGE_VAL);
  const double max = schema.value("maximum", HUGE_VAL);
  if (value.get<double>() < min || value.get<double>() > max)
    Refuse(path, fmt::format("must be from {:.10g} to {:.10g}", min, max));
}

void ValidateScalar(const Json& value, const Json& schema, const std::string& path) {
  const std::string type = SchemaType(schema);
  if (schema.contains("enum")) {
    const Json& names = schema["enum"];
    if (std::find(names.begin(), names.end(), value) == names.end())
      Refuse(path, "must be one of " + names.dump());
  } else if (type == "integer" || type == "number") {
    ValidateNumber(value, schema, path);
  } else if (type == "boolean") {
    if (!value.is_boolean()) Refuse(path, "must be true or false");
  } else if (!value.is_string() && !(value.is_binary() && schema.contains("contentEncoding"))) {
    Refuse(path, "must be text in quotes");
  }
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the schema.
void ValidateValue(const Json& value, const Json& schema, const std::string& path) {
  if (value.is_null() && schema["type"].is_array()) return;
  const std::string type = SchemaType(schema);
  if (type == "array") {
    if (!value.is_array()) Refuse(path, "must be a list");
    const auto min = schema.value("minItems", std::size_t{0});
    const auto max = schema.value("maxItems", SIZE_MAX);
    if (value.size() < min || value.size() > max)
      Refuse(path, fmt::format("must have {}{} members",
                               min == max           ? ""
                               : value.size() < min ? "at least "
                                                    : "at most ",
                               std::clamp(value.size(), min, max)));
    for (std::size_t i = 0; i < value.size(); ++i)
      ValidateValue(value[i], schema["items"], fmt::format("{}[{}]", path, i));
    return;
  }
  if (type != "object") return ValidateScalar(value, schema, path);
  if (!value.is_object()) Refuse(path, "must be an object");
  const std::string before = path.empty() ? "" : path + ".";
  for (const auto& [name, member] : value.items()) {
    if (!schema.contains("properties")) {
      ValidateValue(member, schema["additionalProperties"], before + name);
    } else if (schema["properties"].contains(name)) {
      ValidateValue(member, schema["properties"][name], before + name);
    } else {
      std::vector<std::string> known;
      for (const auto& property : schema["properties"].items()) known.push_back(property.key());
      Refuse(before + name, fmt::format("is not known; there are: {}", fmt::join(known, ", ")));
    }
  }
  for (const std::string name : schema.value("required", Json::array())) {
    if (!value.contains(name)) Refuse(before + name, "is absent");
  }
}

}  // namespace

std::string SchemaType(const Json& schema) {
  const Json& type = schema.at("type");
  return type.is_array() ? type[0] : type;
}

void ValidateSchema(const Json& value, const Json& schema) { ValidateValue(value, schema, ""); }

}  // namespace ostraca

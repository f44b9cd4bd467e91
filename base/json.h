#pragma once

// JSON for every type that declares OSTRACA_FIELDS. A member that the text lacks keeps its default,
// so stored records can gain members. Slow to compile: include it from few source files.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"

namespace ostraca {

using Json = nlohmann::ordered_json;

// Calls `visit(name, member)` for each listed member, in order.
template <class T, class Visit>
void ForEachField(T& value, const Visit& visit) {
  std::string_view names = T::kFieldNames;
  [[maybe_unused]] const auto next_name = [&names] {
    const std::string_view name = names.substr(0, names.find(", "));
    names.remove_prefix(std::min(names.size(), name.size() + 2));
    return std::string(name);
  };
  value.WithFields([&](auto&... members) { (visit(next_name(), members), ...); });
}

// Bytes become Base64.
[[nodiscard]] std::string ToText(Json json, int indent = -1);

// Of text that anyone may have sent. Throws kUsage.
[[nodiscard]] Json ParseJson(std::string_view text);

// CBOR carries bytes as they are. It is for the program's own messages only.
[[nodiscard]] Bytes ToCbor(const Json& json);
[[nodiscard]] Json FromCbor(ByteView bytes);

}  // namespace ostraca

// NOLINTBEGIN(readability-identifier-naming): the library chooses these names.
template <ostraca::HasFields T>
struct nlohmann::adl_serializer<T> {
  static void to_json(ostraca::Json& json, const T& value) {
    json = ostraca::Json::object();
    // An ordered object copies all its members whenever it grows.
    value.WithFields([&](const auto&... members) {
      json.get_ref<ostraca::Json::object_t&>().reserve(sizeof...(members));
    });
    ostraca::ForEachField(value,
                          [&](const std::string& name, const auto& field) { json[name] = field; });
  }
  static void from_json(const ostraca::Json& json, T& value) {
    ostraca::ForEachField(value, [&]<class Field>(const std::string& name, Field& field) {
      if (const auto found = json.find(name); found != json.end())
        field = found->template get<Field>();
    });
  }
};

template <ostraca::NamedEnum T>
struct nlohmann::adl_serializer<T> {
  static void to_json(ostraca::Json& json, T value) { json = ostraca::NameOf(value); }
  static void from_json(const ostraca::Json& json, T& value) {
    const std::optional<T> named = ostraca::FromName<T>(json.get<std::string>());
    if (!named) ostraca::Fail(ostraca::ErrorKind::kUsage, "{} is not a known value", json.dump());
    value = *named;
  }
};

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(ostraca::Json& json, const std::optional<T>& value) {
    json = value ? ostraca::Json(*value) : ostraca::Json();
  }
  static void from_json(const ostraca::Json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional<T>(json.get<T>());
  }
};

template <>
struct nlohmann::adl_serializer<ostraca::Bytes> {
  static void to_json(ostraca::Json& json, const ostraca::Bytes& bytes) {
    json = ostraca::Json::binary(bytes);
  }
  static void from_json(const ostraca::Json& json, ostraca::Bytes& bytes) {
    if (json.is_binary()) {
      bytes = json.get_binary();
    } else {
      bytes = ostraca::FromBase64(json.get<std::string>());
    }
  }
};
// NOLINTEND(readability-identifier-naming)

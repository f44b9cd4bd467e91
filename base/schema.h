#pragma once

// JSON Schema for every type that base/json.h can write. One description serves to refuse what is
// misspelt, in requests and in settings, and to document the API.

#include <concepts>
#include <optional>
#include <string>
#include <tuple>
#include <typeinfo>
#include <vector>

#include "base/json.h"

namespace ostraca {

// Requests may omit members, which then have their defaults. Results have them all.
enum class Requiredness { kOptional, kRequired };

// Throws kUsage, naming the first member that is unknown, absent, out of bounds or of the wrong
// type.
void ValidateSchema(const Json& value, const Json& schema);

// The schema's type, ignoring "null".
[[nodiscard]] std::string SchemaType(const Json& schema);

namespace schema {

[[nodiscard]] Json Of(const char* type);
[[nodiscard]] Json OfInteger(bool is_signed, std::size_t bytes);
[[nodiscard]] Json OfChoice(const std::vector<std::string>& names);
[[nodiscard]] Json OrNull(Json schema);
[[nodiscard]] Json OfList(Json items, std::optional<std::size_t> size = std::nullopt);
[[nodiscard]] Json OfObject();
// A type's name without its namespace, which is the `title` of its schema.
[[nodiscard]] std::string Title(const std::type_info& type);
void AddMember(Json& object, const std::string& name, Json member, Requiredness required);

}  // namespace schema

template <class T>
[[nodiscard]] Json SchemaOf(Requiredness required) {
  if constexpr (std::same_as<T, bool>) {
    return schema::Of("boolean");
  } else if constexpr (std::integral<T>) {
    return schema::OfInteger(std::is_signed_v<T>, sizeof(T));
  } else if constexpr (std::floating_point<T>) {
    return schema::Of("number");
  } else if constexpr (std::same_as<T, std::string>) {
    return schema::Of("string");
  } else if constexpr (std::same_as<T, Bytes>) {
    return {{"type", "string"}, {"contentEncoding", "base64"}};
  } else if constexpr (NamedEnum<T>) {
    const auto names = EnumNames(T{});
    Json choice = schema::OfChoice({names.begin(), names.end()});
    choice["title"] = schema::Title(typeid(T));
    return choice;
  } else if constexpr (HasFields<T>) {
    Json object = schema::OfObject();
    object["title"] = schema::Title(typeid(T));
    T sample{};
    ForEachField(sample, [&]<class Field>(const std::string& name, Field& value) {
      Json member = SchemaOf<Field>(required);
      if constexpr (std::is_arithmetic_v<Field> || NamedEnum<Field>) {
        if (required == Requiredness::kOptional) member["default"] = value;
      }
      schema::AddMember(object, name, std::move(member), required);
    });
    return object;
  } else if constexpr (requires { typename T::mapped_type; }) {
    return {{"type", "object"},
            {"additionalProperties", SchemaOf<typename T::mapped_type>(required)}};
  } else if constexpr (requires(T value) { value.has_value(); }) {
    return schema::OrNull(SchemaOf<typename T::value_type>(required));
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return schema::OfList(SchemaOf<typename T::value_type>(required), std::tuple_size_v<T>);
  } else {
    return schema::OfList(SchemaOf<typename T::value_type>(required));
  }
}

}  // namespace ostraca

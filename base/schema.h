#pragma once

// JSON Schema for every type that base/json.h can write. One description serves to refuse what is
// misspelt, in requests and in settings, and to document the API.

#include <concepts>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace ostraca {

// Requests may omit members, which then have their defaults. Results have them all.
enum class Requiredness { kOptional, kRequired };

// Throws kUsage, naming the first member that is unknown, absent or of the wrong type.
void ValidateSchema(const Json& value, const Json& schema);

// The schema's type, ignoring "null".
[[nodiscard]] std::string SchemaType(const Json& schema);

namespace schema {

[[nodiscard]] Json Of(const char* type);
[[nodiscard]] Json OfBytes();
[[nodiscard]] Json OfInteger(std::int64_t min, std::int64_t max);
[[nodiscard]] Json OfChoice(const std::vector<std::string>& names);
[[nodiscard]] Json OrNull(Json schema);
[[nodiscard]] Json OfList(Json items, std::optional<std::size_t> size = std::nullopt);
[[nodiscard]] Json OfMap(Json values);
[[nodiscard]] Json OfObject();
void AddMember(Json& object, const std::string& name, Json member, Requiredness members);

}  // namespace schema

template <class T>
[[nodiscard]] Json SchemaOf(Requiredness members) {
  if constexpr (std::same_as<T, bool>) {
    return schema::Of("boolean");
  } else if constexpr (std::integral<T>) {
    constexpr bool kIsWide = sizeof(T) == sizeof(std::int64_t);
    // JavaScript's numbers are exact up to here.
    return schema::OfInteger(std::numeric_limits<T>::min(),
                             kIsWide ? std::int64_t{1} << 53U : std::numeric_limits<int>::max());
  } else if constexpr (std::floating_point<T>) {
    return schema::Of("number");
  } else if constexpr (std::same_as<T, std::string>) {
    return schema::Of("string");
  } else if constexpr (std::same_as<T, Bytes>) {
    return schema::OfBytes();
  } else if constexpr (NamedEnum<T>) {
    const auto names = EnumNames(T{});
    return schema::OfChoice({names.begin(), names.end()});
  } else if constexpr (HasFields<T>) {
    Json object = schema::OfObject();
    T sample{};
    ForEachField(sample, [&]<class Field>(const std::string& name, Field& /*member*/) {
      schema::AddMember(object, name, SchemaOf<Field>(members), members);
    });
    return object;
  } else if constexpr (requires { typename T::mapped_type; }) {
    return schema::OfMap(SchemaOf<typename T::mapped_type>(members));
  } else if constexpr (requires(T value) { value.has_value(); }) {
    return schema::OrNull(SchemaOf<typename T::value_type>(members));
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return schema::OfList(SchemaOf<typename T::value_type>(members), std::tuple_size_v<T>);
  } else {
    return schema::OfList(SchemaOf<typename T::value_type>(members));
  }
}

}  // namespace ostraca

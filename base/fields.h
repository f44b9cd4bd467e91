#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>

// Lists a struct's members once, for both base/json.h and base/binary.h, so that a header can
// declare a serialisable type without including either library.
#define OSTRACA_FIELDS(...)                                     \
  static constexpr std::string_view kFieldNames = #__VA_ARGS__; \
  [[nodiscard]] auto Fields() { return std::tie(__VA_ARGS__); } \
  [[nodiscard]] auto Fields() const { return std::tie(__VA_ARGS__); }

namespace ostraca {

template <class T>
concept HasFields = requires { T::kFieldNames; };

// An enum whose values count from 0 and have an array of names, `EnumNames(T)`, declared beside it.
template <class T>
concept NamedEnum = requires(T value) { EnumNames(value); };

template <NamedEnum T>
[[nodiscard]] constexpr std::string_view NameOf(T value) {
  return EnumNames(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum T>
[[nodiscard]] constexpr std::optional<T> FromName(std::string_view name) {
  const auto names = EnumNames(T{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<T>(i);
  }
  return std::nullopt;
}

}  // namespace ostraca

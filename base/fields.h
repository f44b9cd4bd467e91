#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// Lists a struct's members once, for both base/json.h and base/binary.h, so that a header can
// declare a serialisable type without including either library.
// WithFields(use) calls `use` with all of them. It is a template, so only its callers pay to
// compile it.
#define OSTRACA_FIELDS(...)                                     \
  static constexpr std::string_view kFieldNames = #__VA_ARGS__; \
  void WithFields(auto&& use) { use(__VA_ARGS__); }             \
  void WithFields(auto&& use) const { use(__VA_ARGS__); }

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

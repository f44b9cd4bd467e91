#pragma once

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/remedy.h"

namespace ostraca {

enum class ErrorKind {
  kUsage,     // The request itself is wrong.
  kBadInput,  // A file is damaged, ambiguous or past a limit.
  kNotAScan,  // A sound file of some other sort, which a folder walk passes over.
  kNotFound,
  kConflict,  // The request is at odds with what the archive holds.
  kStorage,
  kCancelled,
  kInternal,
  kForbidden,    // Not for this caller, or restricted material.
  kUnavailable,  // The same request may succeed later.
};
constexpr auto EnumNames(ErrorKind /*tag*/) {
  return std::array{"usage",   "bad_input", "not_a_scan", "not_found", "conflict",
                    "storage", "cancelled", "internal",   "forbidden", "unavailable"};
}

// The one failure type. Its message gives the cause and, where there is one, the remedy; see
// remedy.h for those that have a code.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

// Any other exception is kInternal.
[[nodiscard]] inline ErrorKind KindOf(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error != nullptr ? error->kind() : ErrorKind::kInternal;
}

template <class... Args>
[[noreturn]] void Fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace ostraca

#pragma once

// The checks of requests and settings that constraints.h cannot state. All throw kUsage.

#include <optional>
#include <string>
#include <string_view>

#include "io/source.h"

namespace ostraca {

void RequireRange(std::string_view what, std::optional<double> value, double low, double high);

void Validate(const ScanOptions& settings);

// People's free text, as it is stored.
[[nodiscard]] std::string ValidText(std::string_view what, const std::string& text,
                                    std::size_t longest_bytes);

// In bytes.
inline constexpr std::size_t kLongestNote = 10'000;
inline constexpr std::size_t kLongestName = 200;     // Of a person, or of a catalogue's column.
inline constexpr std::size_t kLongestCell = 32'767;  // As in Excel.

inline constexpr std::size_t kMaxCatalogColumns = 200;

}  // namespace ostraca

#pragma once

// The bounds of what may be asked, through either door. All throw kUsage.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "service/messages.h"

namespace ostraca {

void Within(std::string_view what, std::optional<double> value, double low, double high);

void Validate(const ScanOptions& settings);
void Validate(const SetRequest& request);
void Validate(const SearchRequest& request);
void Validate(const SimilarRequest& request);
void Validate(const Placement& pose);

// People's free text, as it is stored.
[[nodiscard]] std::string ValidText(std::string_view what, const std::string& text,
                                    std::size_t longest_bytes);

inline constexpr std::size_t kLongestNote = 10'000;

}  // namespace ostraca

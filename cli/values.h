#pragma once

// Parsers for the values of options. All throw CLI11's ValidationError.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ostraca {

// Unlike CLI11's own parser, it takes a decimal comma and refuses NaN.
[[nodiscard]] double ParseNumberInRange(const std::string& option, std::string_view word,
                                        double min, double max);

// Numbers are separated by commas, or else by blanks or semicolons, and commas are then decimal.
// `usage` is the error message if there are too few or too many.
[[nodiscard]] std::vector<double> ParseNumbers(const std::string& option, std::string text,
                                               std::size_t min_count, std::size_t max_count,
                                               const std::string& usage);

// Parses "x,y x,y x,y", where a corner may have more numbers.
[[nodiscard]] std::vector<std::vector<double>> ParsePolygon(const std::string& option,
                                                            std::string_view text);

}  // namespace ostraca

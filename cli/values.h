#pragma once

// The values of options, as people type them. All throw CLI11's ValidationError.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ostraca {

// Unlike CLI11's own parser, it takes a decimal comma and refuses NaN.
[[nodiscard]] double NumberWithin(const std::string& option, std::string_view word, double low,
                                  double high);

// Blanks or semicolons between the numbers leave commas free to be decimal. `form` is the complaint
// if there are too few or too many.
[[nodiscard]] std::vector<double> NumbersIn(const std::string& option, std::string text,
                                            std::size_t fewest, std::size_t most,
                                            const std::string& form);

// Of "x,y x,y x,y", where a corner may have more numbers.
[[nodiscard]] std::vector<std::vector<double>> CornersIn(const std::string& option,
                                                         std::string_view text);

}  // namespace ostraca

#include "cli/values.h"

#include <fmt/core.h>

#include <CLI/Error.hpp>
#include <algorithm>
#include <optional>

#include "io/text_cursor.h"

namespace ostraca {

double ParseNumberInRange(const std::string& option, std::string_view word, double min,
                          double max) {
  const std::optional<double> number = ParseNumber(word);
  if (!number || !(*number >= min && *number <= max)) {
    throw CLI::ValidationError(option,
                               fmt::format("{} is not a number from {} to {}", word, min, max));
  }
  return *number;
}

std::vector<double> ParseNumbers(const std::string& option, std::string text, std::size_t min_count,
                                 std::size_t max_count, const std::string& usage) {
  const auto commas = static_cast<std::size_t>(std::ranges::count(text, ','));
  const bool has_blanks =
      text.find(' ') != std::string::npos && text.find(", ") == std::string::npos &&
      text.find(" ,") == std::string::npos && text.front() != ' ' && text.back() != ' ';
  const bool is_by_commas = commas + 1 >= min_count && commas < max_count && !has_blanks &&
                            text.find(';') == std::string::npos;
  std::ranges::replace(text, is_by_commas ? ',' : ';', ' ');
  std::string_view rest = text;
  std::vector<std::string_view> words;
  while (!words.emplace_back(TakeWord(rest)).empty()) continue;
  words.pop_back();
  if (words.size() < min_count || words.size() > max_count)
    throw CLI::ValidationError(option, usage);
  std::vector<double> numbers;
  numbers.reserve(words.size());
  for (const std::string_view word : words)
    numbers.push_back(ParseNumberInRange(option, word, -1e12, 1e12));
  return numbers;
}

std::vector<std::vector<double>> ParsePolygon(const std::string& option, std::string_view text) {
  std::vector<std::vector<double>> corners;
  for (std::string_view word = TakeWord(text); !word.empty(); word = TakeWord(text)) {
    std::vector<double>& corner = corners.emplace_back();
    for (const std::string& number : CLI::detail::split(std::string(word), ','))
      corner.push_back(ParseNumberInRange(option, number, -1e9, 1e9));
    if (corner.size() < 2) throw CLI::ValidationError(option, "give corners as \"x,y x,y x,y\"");
  }
  return corners;
}

}  // namespace ostraca

#pragma once

// The page of figures, docs/performance.md, whose tables the benchmarks write.

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace ostraca {

// The page that the environment variable OSTRACA_FIGURES names, if it is set.
[[nodiscard]] std::optional<std::filesystem::path> FiguresPage();

// Prints the text, and puts it on that page between `<!-- section -->` and the next comment.
void Publish(std::string_view section, const std::string& text);

// The first two lines of a table in Markdown.
[[nodiscard]] std::string TableHead(std::initializer_list<std::string_view> headings);

}  // namespace ostraca

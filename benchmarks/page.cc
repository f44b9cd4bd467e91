#include "benchmarks/page.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "base/error.h"
#include "base/files.h"

namespace ostraca {

std::optional<std::filesystem::path> FiguresPage() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const char* path = std::getenv("OSTRACA_FIGURES");
  if (path == nullptr) return std::nullopt;
  return path;
}

void Publish(std::string_view section, const std::string& text) {
  fmt::print("{}\n", text);
  std::ignore = std::fflush(stdout);
  const std::optional<std::filesystem::path> page = FiguresPage();
  if (!page) return;
  std::string all(AsText(ReadFile(*page)));
  const std::string mark = fmt::format("<!-- {} -->\n", section);
  const std::size_t first = all.find(mark);
  if (first == std::string::npos) Fail(ErrorKind::kUsage, "{} lacks {}", page->string(), mark);
  const std::size_t start = first + mark.size();
  all.replace(start, all.find("<!--", start) - start, "\n" + text + "\n");
  WriteFile(*page, AsBytes(all));
}

std::string TableHead(std::initializer_list<std::string_view> headings) {
  std::string text = fmt::format("| {} |\n|", fmt::join(headings, " | "));
  for (std::size_t i = 0; i < headings.size(); ++i) text += "---|";
  return text + "\n";
}

}  // namespace ostraca

#include "io/text_cursor.h"

#include <glib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/owned.h"
#include "base/text.h"

namespace ostraca {
namespace {

// Old DOS programs end a file with 0x1A.
bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\x1A'; }

void SkipBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

}  // namespace

std::string_view DecodeText(ByteView bytes, std::string& storage, std::string encoding) {
  const std::string_view text = AsText(bytes);
  if (text.starts_with("\xEF\xBB\xBF")) return text.substr(3);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) encoding = "UTF-16";
  if (encoding.empty()) return text;
  gsize size = 0;
  const Owned<char, g_free> utf8(
      g_convert(text.data(), std::ssize(text), "UTF-8", encoding.c_str(), nullptr, &size, nullptr));
  if (!utf8)
    Fail(ErrorKind::kBadInput, "cannot be read as {:.40} text; export it again as UTF-8",
         Printable(encoding));
  return storage.assign(utf8.get(), size);
}

std::optional<double> ParseNumber(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  std::array<char, 64> with_point{};
  if (const std::size_t comma = word.find(','); comma != std::string_view::npos) {
    if (word.size() > with_point.size() || comma + 1 == word.size()) return std::nullopt;
    std::ranges::copy(word, with_point.begin());
    with_point.at(comma) = '.';
    word = {with_point.data(), word.size()};
  }
  double number = 0;
  const char* const end = std::to_address(word.end());
  const auto [stop, error] = std::from_chars(std::to_address(word.begin()), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::optional<std::uint64_t> AsIndex(double number) {
  if (!(number >= 0 && number < 0x1p63) || number != std::floor(number)) return std::nullopt;
  return static_cast<std::uint64_t>(number);
}

std::string_view TakeWord(std::string_view& text) {
  SkipBlanks(text);
  const std::string_view word(text.begin(), std::ranges::find_if(text, IsBlank));
  text.remove_prefix(word.size());
  return word;
}

bool TextCursor::NextLine() {
  while (!rest_.empty()) {
    line_ = {rest_.begin(),
             std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; })};
    rest_.remove_prefix(line_.size());
    unterminated_ = rest_.empty();
    if (!unterminated_) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++line_number_;
    SkipBlanks(line_);
    whole_line_ = line_;
    if (!line_.empty() && (line_.front() != '#' || comments_ == Comments::kKept)) return true;
  }
  line_ = {};
  return false;
}

std::string_view TextCursor::Word() {
  const std::string_view word = TakeWord(line_);
  if (!word.starts_with('#')) return word;
  line_ = {};
  return {};
}

std::string_view TextCursor::Through(std::string_view text) {
  const std::size_t start = line_.find(text);
  if (start == std::string_view::npos) return {};
  const std::string_view taken = line_.substr(0, start + text.size());
  line_.remove_prefix(taken.size());
  return taken;
}

double TextCursor::ToNumber(std::string_view word) const {
  if (word.empty()) Refuse("has too few numbers");
  const std::optional<double> number = ParseNumber(word);
  if (!number) Refuse("has something other than a number where one belongs");
  return *number;
}

std::uint64_t TextCursor::Count() {
  const std::optional<std::uint64_t> count = AsIndex(Number());
  if (!count) Refuse("has a count or index that is not a whole number");
  return *count;
}

void TextCursor::Refuse(std::string_view problem) const {
  Fail(ErrorKind::kBadInput, "line {} (\"{}\") {}; {}", line_number_,
       Printable(whole_line_.substr(0, 60)), problem,
       unterminated_ ? "the file seems cut short, so copy it again"
                     : "correct it or export the scan again");
}

}  // namespace ostraca

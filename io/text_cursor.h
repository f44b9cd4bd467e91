#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace ostraca {

// A file's text without its byte-order mark. UTF-16, or any `encoding` that iconv knows, is
// converted into `storage`.
[[nodiscard]] std::string_view DecodeText(ByteView bytes, std::string& storage,
                                          std::string encoding = {});

// The whole of `word` as a number with a decimal point or comma, whatever the locale.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view word);

// The number as a count or index; none unless it is a non-negative integer.
[[nodiscard]] std::optional<std::uint64_t> AsIndex(double number);

// Removes and returns the next run of characters that are not blank; empty at the end.
std::string_view TakeWord(std::string_view& text);

// Walks text by line and by word. Lines end in LF, CRLF or CR.
class TextCursor {
 public:
  enum class Comments : std::uint8_t { kSkipped, kKept };

  explicit TextCursor(std::string_view text, Comments comments = Comments::kSkipped)
      : rest_(text), comments_(comments) {}

  // Moves to the next line that is not blank or a skipped `#` comment; false at the end.
  bool NextLine();

  // What is left of the current line.
  [[nodiscard]] std::string_view line() const { return line_; }
  // Everything after the current line.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool line_is_unterminated() const { return unterminated_; }

  // The next word of the line; empty at its end or at a comment.
  std::string_view Word();
  // The line up to the end of `text`; empty, with nothing taken, if that is not in it.
  std::string_view Through(std::string_view text);
  void SkipRestOfLine() { line_ = {}; }
  // The next word of the line, which must be a number.
  double Number() { return ToNumber(Word()); }
  [[nodiscard]] double ToNumber(std::string_view word) const;
  // The next word of the line, which must be a whole number that is not negative.
  std::uint64_t Count();

  // Throws kBadInput: "line 12 <problem>".
  [[noreturn]] void Refuse(std::string_view problem) const;

 private:
  std::string_view rest_;
  Comments comments_;
  std::string_view line_;
  std::string_view whole_line_;
  std::size_t line_number_ = 0;
  bool unterminated_ = false;
};

}  // namespace ostraca

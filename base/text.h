#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ostraca {

// Valid UTF-8 in NFC, so that a name from any system equals the same name as typed.
[[nodiscard]] std::string NormalText(std::string_view text);

// `text` with control characters made visible, to put in a message or on a terminal.
[[nodiscard]] std::string Printable(std::string_view text);

// Such as `\x1b` or `\u202e`.
[[nodiscard]] std::string ShowControl(char32_t control);

// Valid text with each character that controls a terminal, or reorders what follows it, replaced.
[[nodiscard]] std::string ReplaceControls(const std::string& text,
                                          const std::function<std::string(char32_t)>& replace);

// NormalText with an underscore for each control character, as in a file's name.
[[nodiscard]] std::string WithoutControls(std::string_view text);

// How many columns valid text takes on a terminal.
[[nodiscard]] std::size_t TerminalWidth(const std::string& text);

[[nodiscard]] std::string AsciiLower(std::string_view text);

// NFC, lower-cased in any script, and trimmed.
[[nodiscard]] std::string CaseFold(std::string_view text);

// The same without accents and other marks, so that `etowah` finds Étowah.
[[nodiscard]] std::string FoldForSearch(std::string_view text);

// As it may stand in an element or an attribute. Control characters are made visible, since XML
// cannot hold most of them.
[[nodiscard]] std::string EscapeXml(std::string_view text);

[[nodiscard]] bool IsUtf8(std::string_view text);

// Quoted, if need be, as one word of a shell command.
[[nodiscard]] std::string ShellWord(const std::string& text);

// All but letters, digits and `-._~` become %20 and the like.
[[nodiscard]] std::string EscapeUri(const std::string& text);

// Undoes %20 and the like. Empty if the escapes are malformed.
[[nodiscard]] std::string UnescapeUri(const std::string& uri);

// Natural sort order: `tray-2` before `tray-10`.
[[nodiscard]] bool NaturalLess(const std::string& a, const std::string& b);

}  // namespace ostraca

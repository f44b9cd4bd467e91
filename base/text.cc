#include "base/text.h"

#include <fmt/core.h>
#include <glib.h>

#include <algorithm>
#include <cstring>

#include "base/owned.h"

namespace ostraca {

using GlibText = Owned<char, g_free>;

std::string NormalText(std::string_view text) {
  const GlibText valid(g_utf8_make_valid(std::string(text).c_str(), std::ssize(text)));
  return GlibText(g_utf8_normalize(valid.get(), -1, G_NORMALIZE_NFC)).get();
}

std::string Printable(std::string_view text) {
  return ReplaceControls(NormalText(text), ShowControl);
}

std::string ShowControl(char32_t control) {
  const auto code = static_cast<std::uint32_t>(control);
  return code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
}

std::string ReplaceControls(const std::string& text,
                            const std::function<std::string(char32_t)>& replace) {
  std::string replaced;
  for (const char* at = text.c_str(); *at != 0; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    // Line and paragraph separators, and bidirectional embeddings, overrides and isolates.
    const bool reorders = (character >= 0x2028 && character <= 0x202E) ||
                          (character >= 0x2066 && character <= 0x2069);
    if (reorders || g_unichar_iscntrl(character) != 0) {
      replaced += replace(character);
    } else {
      replaced.append(at, static_cast<const char*>(g_utf8_next_char(at)));
    }
  }
  return replaced;
}

std::string WithoutControls(std::string_view text) {
  return ReplaceControls(NormalText(text), [](char32_t /*any*/) { return "_"; });
}

std::size_t TerminalWidth(const std::string& text) {
  std::size_t width = 0;
  for (const char* at = text.c_str(); *at != 0; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character) == 0) width += g_unichar_iswide(character) != 0 ? 2U : 1U;
  }
  return width;
}

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), g_ascii_tolower);
  return lower;
}

std::string CaseFold(std::string_view text) {
  const GlibText lower(g_utf8_strdown(NormalText(text).c_str(), -1));
  return g_strstrip(lower.get());
}

std::string FoldForSearch(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return g_ascii_isprint(c); }))
    return g_strstrip(AsciiLower(text).data());
  const GlibText apart(g_utf8_normalize(CaseFold(text).c_str(), -1, G_NORMALIZE_NFKD));
  std::string folded;
  for (const char* at = apart.get(); *at != 0; at = g_utf8_next_char(at)) {
    if (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_NON_SPACING_MARK)
      folded.append(at, static_cast<const char*>(g_utf8_next_char(at)));
  }
  return folded;
}

std::string EscapeXml(std::string_view text) {
  return GlibText(g_markup_escape_text(Printable(text).c_str(), -1)).get();
}

bool IsUtf8(std::string_view text) {
  return text.empty() || g_utf8_validate_len(text.data(), text.size(), nullptr) != 0;
}

std::string ShellWord(const std::string& text) {
  const auto is_plain = [](char c) {
    return g_ascii_isalnum(c) || std::string_view("/._-:").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return GlibText(g_shell_quote(text.c_str())).get();
}

std::string EscapeUri(const std::string& text) {
  return GlibText(g_uri_escape_string(text.c_str(), nullptr, 0)).get();
}

std::string UnescapeUri(const std::string& uri) {
  const GlibText plain(g_uri_unescape_string(uri.c_str(), nullptr));
  return plain ? plain.get() : "";
}

bool NaturalLess(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

}  // namespace ostraca

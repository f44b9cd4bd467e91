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
  std::string printable;
  const std::string normal = NormalText(text);
  for (const char* at = normal.c_str(); *at != 0; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    if (g_unichar_iscntrl(character) != 0) {
      printable += fmt::format("\\x{:02x}", character);
    } else {
      printable.append(at, static_cast<const char*>(g_utf8_next_char(at)));
    }
  }
  return printable;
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

std::string UnescapeUri(const std::string& uri) {
  const GlibText plain(g_uri_unescape_string(uri.c_str(), nullptr));
  return plain ? plain.get() : "";
}

bool NaturalLess(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

}  // namespace ostraca

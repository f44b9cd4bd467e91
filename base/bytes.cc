#include "base/bytes.h"

#include <fmt/format.h>
#include <glib.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/owned.h"

namespace ostraca {

std::string Sha256(ByteView bytes) {
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytes.data(), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string RandomToken() {
  std::array<std::uint8_t, 32> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    Fail(ErrorKind::kInternal, "the system gives no random numbers");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string ToBase64(ByteView bytes) {
  return Owned<char, g_free>(g_base64_encode(bytes.data(), bytes.size())).get();
}

Bytes FromBase64(std::string text) {
  std::erase_if(text, [](char c) { return c == '\r' || c == '\n'; });
  // GLib skips invalid characters, so it would decode any text.
  const auto valid = [](char c) { return g_ascii_isalnum(c) || c == '+' || c == '/' || c == '='; };
  if (!std::ranges::all_of(text, valid))
    Fail(ErrorKind::kUsage, "a file's bytes must be given in Base64");
  if (text.size() % 4 != 0) Fail(ErrorKind::kUsage, "Base64 must be padded with =");
  gsize size = 0;
  if (text.size() > 1) g_base64_decode_inplace(text.data(), &size);
  return ToBytes(std::string_view(text).substr(0, size));
}

}  // namespace ostraca

#include "base/bytes.h"

#include <fmt/format.h>
#include <glib.h>
#include <openssl/sha.h>

#include <array>

#include "base/owned.h"

namespace ostraca {

std::string Sha256(ByteView bytes) {
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytes.data(), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string ToBase64(ByteView bytes) {
  return Owned<char, g_free>(g_base64_encode(bytes.data(), bytes.size())).get();
}

Bytes FromBase64(std::string text) {
  gsize size = 0;
  if (text.size() > 1) g_base64_decode_inplace(text.data(), &size);
  return ToBytes(std::string_view(text).substr(0, size));
}

}  // namespace ostraca

#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ostraca {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

[[nodiscard]] inline std::string_view AsText(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] inline ByteView AsBytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

[[nodiscard]] inline Bytes ToBytes(std::string_view text) { return {text.begin(), text.end()}; }

template <std::unsigned_integral Word>
void AppendLittleEndian(Bytes& bytes, Word word) {
  for (unsigned shift = 0; shift < 8 * sizeof(Word); shift += 8) {
    bytes.push_back(static_cast<std::uint8_t>(word >> shift));
  }
}

// The SHA-256 digest, as 64 lower-case hexadecimal digits.
[[nodiscard]] std::string Sha256(ByteView bytes);

// 64 hexadecimal digits that nobody can guess.
[[nodiscard]] std::string RandomToken();

[[nodiscard]] std::string ToBase64(ByteView bytes);
// Throws kUsage if it is not Base64.
[[nodiscard]] Bytes FromBase64(std::string text);

}  // namespace ostraca

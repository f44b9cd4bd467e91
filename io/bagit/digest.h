#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace ostraca {

// A checksum of bytes that come piece by piece.
class Digest {
 public:
  // By its name in BagIt: md5, sha1, sha256 or sha512.
  explicit Digest(const std::string& algorithm);

  void Add(ByteView bytes);
  // In lower-case hexadecimal digits. Nothing may be added after this.
  [[nodiscard]] std::string Finish();

 private:
  std::shared_ptr<struct DigestState> state_;
};

}  // namespace ostraca

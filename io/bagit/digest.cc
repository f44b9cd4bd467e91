#include "io/bagit/digest.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include "base/error.h"
#include "base/owned.h"

namespace ostraca {

struct DigestState {
  Owned<EVP_MD_CTX, EVP_MD_CTX_free> context{EVP_MD_CTX_new()};
};

Digest::Digest(const std::string& algorithm) : state_(std::make_shared<DigestState>()) {
  if (EVP_DigestInit_ex(state_->context.get(), EVP_get_digestbyname(algorithm.c_str()), nullptr) !=
      1)
    Fail(ErrorKind::kInternal, "this system cannot compute {}", algorithm);
}

void Digest::Add(ByteView bytes) {
  EVP_DigestUpdate(state_->context.get(), bytes.data(), bytes.size());
}

std::string Digest::Finish() {
  Bytes digest(EVP_MAX_MD_SIZE);
  unsigned size = 0;
  EVP_DigestFinal_ex(state_->context.get(), digest.data(), &size);
  digest.resize(size);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace ostraca

#include "store/upkeep/tokens.h"

#include <algorithm>
#include <tuple>

#include "base/clock.h"
#include "base/text.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

using keys::kToken;

std::vector<std::string> ListTokenKeys(const Archive& archive) {
  return archive.database().Keys(ColumnFamily::kRecords, kToken);
}

std::optional<std::string> FindActiveKey(const Archive& archive, const std::string& name) {
  for (const std::string& key : ListTokenKeys(archive)) {
    const Token token = LoadDocument<Token>(archive.database(), key).value();
    if (token.name == NormalText(name) && !token.revoked_at) return key;
  }
  return std::nullopt;
}

// False if it was revoked already.
bool Revoke(Archive& archive, const std::string& key) {
  Token token = LoadDocument<Token>(archive.database(), key).value();
  if (token.revoked_at) return false;
  token.revoked_at = UtcText();
  archive.database().Commit({PutDocument(key, token)});
  return true;
}

}  // namespace

std::vector<Token> ListTokens(const Archive& archive) {
  std::vector<Token> tokens = LoadDocuments<Token>(archive.database(), kToken);
  std::ranges::sort(tokens, {}, [](const Token& it) { return std::tie(it.name, it.created_at); });
  return tokens;
}

bool HasTokens(const Archive& archive) { return !ListTokenKeys(archive).empty(); }

std::optional<Token> TokenWithSecret(const Archive& archive, const std::string& secret) {
  const auto token = LoadDocument<Token>(archive.database(), keys::HashedKey(kToken, secret));
  return token && !token->revoked_at ? token : std::nullopt;
}

std::string CreateToken(Archive& archive, const std::string& name, Role role) {
  const auto lock = archive.LockForWrite();
  if (FindActiveKey(archive, name))
    Fail(ErrorKind::kConflict, "a token is called {} already; revoke it first", name);
  std::string secret = "ostraca_" + RandomToken();
  archive.database().Commit(
      {PutDocument(keys::HashedKey(kToken, secret), Token{ValidId(name), role, UtcText()})});
  return secret;
}

void RevokeToken(Archive& archive, const std::string& name) {
  const auto lock = archive.LockForWrite();
  const std::optional<std::string> key = FindActiveKey(archive, name);
  if (!key)
    Fail(ErrorKind::kNotFound, "no token in use is called {}; see `ostraca token list`", name);
  Revoke(archive, *key);
}

std::size_t RevokeAllTokens(Archive& archive) {
  std::size_t revoked = 0;
  for (const std::string& key : ListTokenKeys(archive)) revoked += Revoke(archive, key) ? 1U : 0U;
  return revoked;
}

void ForgetTokens(Archive& archive) {
  const auto lock = archive.LockForWrite();
  WriteBatch edits;
  for (const std::string& key : ListTokenKeys(archive)) edits.push_back(keys::Erase(key));
  archive.database().Commit(edits);
}

}  // namespace ostraca

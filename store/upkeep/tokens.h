#pragma once

// Who may use the HTTP API. Only the digest of a token's secret is stored.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"

namespace ostraca {

// Each may do all that those before it may.
enum class Role {
  kRead,
  kEdit,
  kOwner,  // Whoever can write to the archive's folder. No token gives this.
};
constexpr auto EnumNames(Role /*tag*/) { return std::array{"read", "edit", "owner"}; }

struct Token {
  std::string name;
  Role role = Role::kRead;
  std::string created_at;
  std::optional<std::string> revoked_at;
  OSTRACA_FIELDS(name, role, created_at, revoked_at)
};

// Revoked ones too, so that revoking the last does not open the server to all.
[[nodiscard]] std::vector<Token> ListTokens(const Archive& archive);
[[nodiscard]] bool HasTokens(const Archive& archive);
// Nullopt if it is unknown or revoked.
[[nodiscard]] std::optional<Token> TokenWithSecret(const Archive& archive,
                                                   const std::string& secret);

// Returns its secret. Throws kConflict if one that is not revoked has the name.
[[nodiscard]] std::string CreateToken(Archive& archive, const std::string& name, Role role);
// Throws kNotFound.
void RevokeToken(Archive& archive, const std::string& name);
// Returns how many were in use.
std::size_t RevokeAllTokens(Archive& archive);
void ForgetTokens(Archive& archive);

}  // namespace ostraca

#pragma once

// The tokens for the HTTP API.

#include "service/context.h"

namespace ostraca {

struct TokenRequest {
  std::string name;
  Role role = Role::kRead;
  OSTRACA_FIELDS(name, role)
};

struct TokensResult {
  std::optional<std::string> token;  // The secret of a new one, which is not kept.
  std::vector<Token> tokens;
  OSTRACA_FIELDS(token, tokens)
};

TokensResult AddToken(Context& context, const TokenRequest& request);
TokensResult Revoke(Context& context, const NameRequest& request);
TokensResult ResetTokens(Context& context, const Empty& request);
[[nodiscard]] TokensResult ShowTokens(const Context& context, const Empty& request);

inline constexpr OperationId<Empty, TokensResult> kTokens{"tokens"};
inline constexpr OperationId<TokenRequest, TokensResult> kAddToken{"add_token"};
inline constexpr OperationId<NameRequest, TokensResult> kRevokeToken{"revoke_token"};
inline constexpr OperationId<Empty, TokensResult> kResetTokens{"reset_tokens"};

}  // namespace ostraca

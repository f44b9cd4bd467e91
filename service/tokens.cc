#include "service/tokens.h"

namespace ostraca {

TokensResult AddToken(Context& context, const TokenRequest& request) {
  if (request.role == Role::kOwner) Fail(ErrorKind::kUsage, "a token's role is read or edit");
  std::string secret = CreateToken(context.archive(), request.name, request.role);
  return {std::move(secret), ListTokens(context.archive())};
}

TokensResult Revoke(Context& context, const NameRequest& request) {
  RevokeToken(context.archive(), request.name);
  return ShowTokens(context, {});
}

TokensResult ResetTokens(Context& context, const Empty& /*request*/) {
  ForgetTokens(context.archive());
  return {};
}

TokensResult ShowTokens(const Context& context, const Empty& /*request*/) {
  return {.tokens = ListTokens(context.archive())};
}

}  // namespace ostraca

#include "service/tokens.h"

namespace ostraca {

TokensResult AddToken(Context& service, const TokenRequest& request) {
  if (request.role == Role::kOwner) Fail(ErrorKind::kUsage, "a token's role is read or edit");
  std::string secret = CreateToken(service.archive(), request.name, request.role);
  return {std::move(secret), ListTokens(service.archive())};
}

TokensResult Revoke(Context& service, const NameRequest& request) {
  RevokeToken(service.archive(), request.name);
  return ShowTokens(service, {});
}

TokensResult ResetTokens(Context& service, const Empty& /*request*/) {
  ForgetTokens(service.archive());
  return {};
}

TokensResult ShowTokens(const Context& service, const Empty& /*request*/) {
  return {.tokens = ListTokens(service.archive())};
}

}  // namespace ostraca

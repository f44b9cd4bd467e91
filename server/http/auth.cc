#include "server/http/auth.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/permissions.h"
#include "base/text.h"

namespace ostraca {
namespace {

// Whether it is a loopback address; none if it is no address.
std::optional<bool> IsLoopback(const std::string& text) {
  if (in_addr v4{}; inet_pton(AF_INET, text.c_str(), &v4) == 1)
    return ntohl(v4.s_addr) >> 24U == 127;
  if (in6_addr v6{}; inet_pton(AF_INET6, text.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return std::nullopt;
}

// `name:80` and `[::1]:80` without port or brackets, in lower case.
std::string NameIn(const std::string& authority) {
  std::string name = AsciiLower(authority);
  const std::size_t colon = name.find_last_not_of("0123456789");
  if (colon != std::string::npos && name[colon] == ':') name.resize(colon);
  return name.starts_with('[') && name.ends_with(']') ? name.substr(1, name.size() - 2) : name;
}

bool IsListed(const std::string& authority, const HttpSettings& settings) {
  return std::ranges::count(settings.hosts, NameIn(authority), NameIn) > 0;
}

}  // namespace

bool IsLocalOnly(const HttpSettings& settings) {
  return IsLoopback(settings.address) == true && settings.hosts.empty();
}

void CheckHost(const HttpHead& head, const HttpSettings& settings) {
  const std::string host = head.Header("host");
  const std::optional<bool> is_loopback = IsLoopback(NameIn(host));
  // A numeric address cannot be rebound, unlike a name.
  if (NameIn(host) == "localhost" || is_loopback == true || IsListed(host, settings) ||
      (is_loopback.has_value() && IsLoopback(settings.address) == false))
    return;
  Fail(ErrorKind::kForbidden, "this server does not go by that name; see `hosts` in its settings");
}

void CheckOrigin(const HttpHead& head, const HttpSettings& settings) {
  const std::string site = head.Header("sec-fetch-site");
  bool is_own = site.empty() || site == "same-origin" || site == "none";
  if (head.headers.contains("origin")) {
    const std::string origin = AsciiLower(head.Header("origin"));
    is_own =
        is_own && std::ranges::any_of(std::array{"http://", "https://"}, [&](std::string_view it) {
          if (!origin.starts_with(it)) return false;
          const std::string authority = origin.substr(it.size());
          // A proxy may have put the server's own address in Host.
          return authority == AsciiLower(head.Header("host")) || IsListed(authority, settings);
        });
  }
  if (!is_own) Fail(ErrorKind::kForbidden, "another site's page may not use this server");
}

Caller Authenticate(const HttpHead& head, const HttpSettings& settings, const Archive& archive) {
  constexpr std::string_view kScheme = "bearer ";
  if (const std::string given = head.Header("authorization"); !given.empty()) {
    if (AsciiLower(given).starts_with(kScheme)) {
      if (const auto token = TokenWithSecret(archive, given.substr(kScheme.size())))
        return {token->role, token->name};
    }
    throw HttpError(401, ErrorKind::kForbidden, "that token is unknown, or has been revoked");
  }
  // A proxy speaks for whoever reaches it. By default nginx adds no header, but uses HTTP/1.0.
  const bool is_proxied =
      head.version < 11 || std::ranges::any_of(
                               head.headers,
                               [](const auto& header) {
                                 return header.first.starts_with("x-forwarded-") ||
                                        header.first == "forwarded" ||
                                        header.first == "x-real-ip" || header.first == "via";
                               });
  const ArchiveFolder& folder = archive.folder();
  if (IsLocalOnly(settings) && !is_proxied && !HasTokens(archive) && head.peer_user &&
      (*head.peer_user == geteuid() ||
       MayWriteIn(*head.peer_user, {folder.root(), folder.Records(), folder.Originals()})))
    return {Role::kEdit};
  throw HttpError(401, ErrorKind::kForbidden,
                  "send `Authorization: Bearer TOKEN`; `ostraca token add` makes one");
}

}  // namespace ostraca

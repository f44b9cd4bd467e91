#include "server/http/auth.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "base/files.h"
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

// Copies an address into the form that the query takes, and returns its port.
std::uint16_t CopyEndpoint(const sockaddr_storage& from, std::span<std::uint32_t, 4> address) {
  if (from.ss_family == AF_INET6) {
    const auto& v6 = reinterpret_cast<const sockaddr_in6&>(from);
    std::memcpy(address.data(), &v6.sin6_addr, sizeof(v6.sin6_addr));
    return v6.sin6_port;
  }
  const auto& v4 = reinterpret_cast<const sockaddr_in&>(from);
  address[0] = v4.sin_addr.s_addr;
  return v4.sin_port;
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
  const auto is_from_proxy = [](const auto& header) {
    const std::string& name = header.first;
    return name.starts_with("x-forwarded-") || name == "forwarded" || name == "x-real-ip" ||
           name == "via";
  };
  const bool is_proxied = head.version < 11 || std::ranges::any_of(head.headers, is_from_proxy);
  const ArchiveFolder& folder = archive.folder();
  if (IsLocalOnly(settings) && !is_proxied && !HasTokens(archive) && head.peer_user &&
      (*head.peer_user == geteuid() ||
       MayWriteIn(*head.peer_user, {folder.root(), folder.Records(), folder.Originals()})))
    return {Role::kEdit};
  throw HttpError(401, ErrorKind::kForbidden,
                  "send `Authorization: Bearer TOKEN`; `ostraca token add` makes one");
}

std::optional<uid_t> LookUpPeerUser(int socket) {
  sockaddr_storage own{};
  sockaddr_storage peer{};
  socklen_t size = sizeof(own);
  if (getsockname(socket, reinterpret_cast<sockaddr*>(&own), &size) != 0 ||
      getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) != 0)
    return std::nullopt;

  struct {
    nlmsghdr head;
    inet_diag_req_v2 body;
  } query{
      {.nlmsg_len = sizeof(query), .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
      {.sdiag_family = static_cast<std::uint8_t>(peer.ss_family), .sdiag_protocol = IPPROTO_TCP}};
  inet_diag_sockid& id = query.body.id;
  id.idiag_sport = CopyEndpoint(peer, id.idiag_src);
  id.idiag_dport = CopyEndpoint(own, id.idiag_dst);
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

  struct {
    nlmsghdr head;
    inet_diag_msg body;
  } reply{};
  const FileDescriptor kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (send(kernel.get(), &query, sizeof(query), 0) < 0 ||
      recv(kernel.get(), &reply, sizeof(reply), 0) != sizeof(reply) ||
      reply.head.nlmsg_type != SOCK_DIAG_BY_FAMILY)
    return std::nullopt;
  // The kernel reports a socket that has been closed as root's.
  if (reply.body.idiag_state != TCP_ESTABLISHED || reply.body.idiag_inode == 0) return std::nullopt;
  return reply.body.idiag_uid;
}

}  // namespace ostraca

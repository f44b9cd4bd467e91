#include "server/peer.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstring>
#include <span>

#include "base/files.h"

namespace ostraca {
namespace {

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

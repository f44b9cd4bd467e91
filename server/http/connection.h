#pragma once

#include <atomic>
#include <cstdint>

#include "server/http/http.h"
#include "server/listener.h"
#include "server/settings.h"

namespace ostraca {

// What all connections share.
struct HttpContext {
  HttpSettings limits;
  HttpServer server;
  std::atomic<std::uint64_t> body_bytes = 0;  // Of the large bodies that are in memory.
};

// Answers the requests on a TCP socket, within the limits on size and time, until it ends or is
// shut down for reading. The socket stays the caller's.
void ServeHttp(int socket, IdleMark& idle, HttpContext& context);

}  // namespace ostraca

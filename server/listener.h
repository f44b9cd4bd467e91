#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace ostraca {

// Since when a connection has been waiting for its client; kBusy if it is not.
using IdleMark = std::atomic<std::chrono::steady_clock::time_point>;
inline constexpr auto kBusy = std::chrono::steady_clock::time_point::max();

// Accepts connections, and gives each a thread: requests are few and long, and spend their time in
// work that blocks.
class Listener {
 public:
  using Serve = std::function<void(int socket, IdleMark& idle)>;

  Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  // Stops listening, shuts each connection down for reading, and waits for their threads.
  ~Listener();

  // Returns the server's URL; a port of 0 takes a free one. A connection beyond the limit
  // replaces the one that has been idle longest, or gets 503 if none is idle.
  std::string ListenForHttp(const std::string& address, int port, std::size_t max_connections,
                            Serve serve);
  // It takes the place of any socket that was left there, and is for those who may write in
  // the folder `like`.
  void ListenAt(const std::filesystem::path& socket, const std::filesystem::path& like,
                Serve serve);

  void RunUntil(const std::function<bool()>& is_over);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ostraca

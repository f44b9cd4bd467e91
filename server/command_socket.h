#pragma once

// How commands reach a running daemon: through a Unix socket in the archive, which only those who
// may write there can use. A call is one frame of CBOR, answered by frames of progress and then one
// with the result or the error. Hanging up cancels it.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/json.h"
#include "server/dispatcher.h"

namespace ostraca {

// A name for a socket that fits in sockaddr_un however long its path is, valid while this exists.
class SocketName {
 public:
  explicit SocketName(const std::filesystem::path& socket);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  FileDescriptor folder_;
  std::string text_;
};

// Null if no daemon holds the archive, or this user may not talk to it.
[[nodiscard]] std::unique_ptr<FileDescriptor> ConnectToDaemon(const ArchiveFolder& archive);

// A connection serves one call. Throws what the operation throws.
[[nodiscard]] Json CallDaemon(int socket, std::string_view operation, Json request,
                              const TaskContext& task);

// The daemon's side of it.
void ServeCommand(int socket, Dispatcher& dispatcher);

}  // namespace ostraca

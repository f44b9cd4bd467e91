#include "server/command_socket.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <malloc.h>
#include <chrono>
#include <mutex>
#include <tuple>
#include <utility>

#include "base/frames.h"

namespace ostraca {
namespace {

bool Send(int socket, const Json& message) { return SendFrame(socket, AsText(ToCbor(message))); }

std::optional<Json> Receive(int socket) {
  const std::optional<std::string> frame = ReceiveFrame(socket);
  if (!frame) return std::nullopt;
  return std::make_optional(FromCbor(AsBytes(*frame)));
}

[[noreturn]] void FailStopped() {
  Fail(ErrorKind::kCancelled, "the daemon stopped before it had answered; run the command again");
}

}  // namespace

SocketName::SocketName(const std::filesystem::path& socket)
    : folder_(socket.parent_path(), O_PATH | O_DIRECTORY),
      text_(fmt::format("/proc/self/fd/{}/{}", folder_.get(), socket.filename().string())) {}

std::unique_ptr<FileDescriptor> ConnectToDaemon(const ArchiveFolder& archive) {
  const SocketName name(archive.Socket());
  sockaddr_un address{.sun_family = AF_UNIX};
  name.text().copy(address.sun_path, sizeof(address.sun_path) - 1);
  auto connection =
      std::make_unique<FileDescriptor>(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(connection->get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0)
    return nullptr;
  return connection;
}

Json CallDaemon(int socket, std::string_view operation, Json request, const TaskContext& task) {
  Json call{{"operation", operation}, {"threads", task.threads}};
  call["request"] = std::move(request);
  if (!Send(socket, std::exchange(call, {}))) FailStopped();
  while (true) {
    if (task.is_cancelled && task.is_cancelled()) shutdown(socket, SHUT_WR);
    if (pollfd reply{socket, POLLIN, 0}; poll(&reply, 1, 50) <= 0) continue;
    std::optional<Json> reply = Receive(socket);
    if (!reply) FailStopped();
    if (reply->contains("result")) return std::move(reply->at("result"));
    if (reply->contains("error")) {
      const auto kind = reply->at("kind").get<ErrorKind>();
      if (kind == ErrorKind::kCancelled && !(task.is_cancelled && task.is_cancelled()))
        FailStopped();
      throw Error(kind, reply->at("error"));
    }
    task.Report(reply->at("stage").get<std::string>(), reply->at("done"), reply->at("total"));
  }
}

void ServeCommand(int socket, Dispatcher& dispatcher) {
  const std::optional<Json> call = Receive(socket);
  if (!call) return;
  std::mutex mutex;
  std::chrono::steady_clock::time_point next;
  const auto report = [&](std::string_view stage, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex);
    const auto now = std::chrono::steady_clock::now();
    // A command that has been suspended must not hold up the work.
    if (pollfd room{socket, POLLOUT, 0}; now < next || poll(&room, 1, 0) <= 0) return;
    next = now + std::chrono::milliseconds(100);
    std::ignore = Send(socket, {{"stage", stage}, {"done", done}, {"total", total}});
  };
  Json reply;
  try {
    reply["result"] = dispatcher.Run(
        OperationNamed(call->at("operation").get<std::string>()), {},
        {call->at("threads"), report, [&] { return HasHungUp(socket); }}, call->at("request"));
  } catch (const Error& error) {
    reply = {{"error", error.what()}, {"kind", error.kind()}};
  }
  std::ignore = Send(socket, std::exchange(reply, {}));
  // The next command may get another of glibc's arenas, and could not reuse what this one has
  // freed.
  malloc_trim(0);
}

}  // namespace ostraca

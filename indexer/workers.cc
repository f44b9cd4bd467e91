#include "indexer/workers.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "base/files.h"
#include "base/owned.h"
#include "base/priority.h"
#include "indexer/channel.h"

namespace ostraca {
namespace {

struct WorkerDied : Error {
  using Error::Error;
};

}  // namespace

class Workers::Process {
 public:
  explicit Process(const WorkerOptions& options)
      : time_limit_(options.time_limit), memory_limit_mib_(options.memory_limit_mib) {
    const std::filesystem::path& program = options.program;
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      FailOnFile("start", program);
    socket_ = std::make_unique<FileDescriptor>(ends[0]);
    const FileDescriptor worker_end(ends[1]);
    // A worker that hangs before it reads would otherwise block the sender forever.
    const timeval send_timeout{std::chrono::ceil<std::chrono::seconds>(time_limit_).count() / 4 + 1,
                               0};
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &send_timeout, sizeof(send_timeout));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const Owned<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> cleanup(&actions);
    posix_spawn_file_actions_adddup2(&actions, worker_end.get(), kWorkerSocket);
    // The image libraries print errors, which the reply already reports.
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, kWorkerSocket + 1);
    // Its own process group shields it from Ctrl-C, which the parent handles.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::string name = program;
    std::array<char*, 2> arguments{name.data(), nullptr};
    errno = posix_spawn(&pid_, name.c_str(), &actions, &attributes, arguments.data(), environ);
    if (errno != 0) FailOnFile("start", program);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  ~Process() {
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  void Send(const auto& message) {
    if (SendMessage(socket_->get(), message)) return;
    if (errno == EAGAIN) FailHung();
    FailDied();
  }

  WorkerReply Request(const ExtractRequest& request, const TaskContext& task) {
    const auto deadline = std::chrono::steady_clock::now() + time_limit_;
    Send(request);
    for (pollfd reply{socket_->get(), POLLIN, 0}; poll(&reply, 1, 50) <= 0;) {
      task.ThrowIfCancelled();
      if (std::chrono::steady_clock::now() > deadline) FailHung();
      if (ResidentMib() > memory_limit_mib_) {
        Fail(ErrorKind::kBadInput, "needs more than the limit of {} MiB of memory; thin the scan",
             memory_limit_mib_);
      }
    }
    std::optional<WorkerReply> reply = ReceiveMessage<WorkerReply>(socket_->get());
    if (!reply) FailDied();
    return std::move(*reply);
  }

  // False if it was killed while idle or still holds much memory from a large file, either of which
  // would be blamed on the next file.
  [[nodiscard]] bool IsReusable() const {
    pollfd closed{socket_->get(), POLLIN, 0};
    return poll(&closed, 1, 0) == 0 &&
           ResidentMib() < std::min<std::uint64_t>(1024, memory_limit_mib_ / 2);
  }

  const int niceness = Niceness();

 private:
  // RLIMIT_AS is no substitute: the libraries reserve far more than they use.
  [[nodiscard]] std::uint64_t ResidentMib() const {
    std::uint64_t reserved = 0;
    std::uint64_t resident = 0;
    std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> reserved >> resident;
    return resident * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) >> 20U;
  }

  [[noreturn]] void FailHung() const {
    Fail(ErrorKind::kBadInput, "took more than {} s to read; thin the scan or export it again",
         std::chrono::ceil<std::chrono::seconds>(time_limit_).count());
  }

  [[noreturn]] void FailDied() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const std::string cause =
        signal != 0 ? sigdescr_np(signal) : fmt::format("exit status {}", WEXITSTATUS(status));
    const bool has_crashed = signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE ||
                             signal == SIGILL || signal == SIGABRT;
    if (has_crashed)
      throw WorkerDied(
          ErrorKind::kBadInput,
          fmt::format("stopped the process that read it ({}); export it again", cause));
    throw WorkerDied(ErrorKind::kInternal,
                     fmt::format("was not read, since the process that read it ended ({}); the "
                                 "machine may be short of memory",
                                 cause));
  }

  std::chrono::milliseconds time_limit_;
  std::uint64_t memory_limit_mib_;
  pid_t pid_ = 0;
  std::unique_ptr<FileDescriptor> socket_;
};

Workers::Workers(const NamedBytes& weights_file, WorkerOptions options)
    : weights_(DecodeWeights(weights_file.name, weights_file.bytes)),
      options_(std::move(options)),
      slots_(options_.max_processes) {}

Workers::~Workers() = default;

std::vector<Features> Workers::Extract(const ExtractRequest& request, const TaskContext& task) {
  const FairSemaphore::Slot slot = slots_.Take(task, "waiting for a worker");
  try {
    return ExtractOnce(request, task);
  } catch (const WorkerDied&) {
    // Retry once, since the file may not be the cause.
    return ExtractOnce(request, task);
  }
}

std::vector<Features> Workers::ExtractOnce(const ExtractRequest& request, const TaskContext& task) {
  std::unique_ptr<Process> process;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    // A worker has the priority of the thread that started it. One of another priority is replaced,
    // unless it is the last, which is kept for the other sort of caller.
    auto found = std::ranges::find(idle_, Niceness(), &Process::niceness);
    if (found == idle_.end() && idle_.size() > 1) found = idle_.begin();
    if (found != idle_.end()) {
      process = std::move(*found);
      idle_.erase(found);
    }
  }
  if (!process || process->niceness != Niceness() || !process->IsReusable()) {
    process = std::make_unique<Process>(options_);
    process->Send(weights_);
  }
  WorkerReply reply = process->Request(request, task);
  if (reply.feature_version != WorkerReply().feature_version) {
    Fail(ErrorKind::kInternal, "{} is of another version; install both programs together",
         options_.program.string());
  }
  const std::scoped_lock lock(mutex_);
  if (process->IsReusable()) idle_.push_back(std::move(process));
  if (reply.features.empty()) throw Error(reply.error_kind, reply.error);
  return std::move(reply.features);
}

}  // namespace ostraca

#include "indexer/workers.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "base/files.h"
#include "base/owned.h"
#include "indexer/channel.h"

namespace ostraca {
namespace {

struct WorkerDied : Error {
  using Error::Error;
};

std::uint64_t PagesToMib(std::uint64_t pages) {
  return pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) >> 20U;
}

}  // namespace

class Workers::Process {
 public:
  explicit Process(const WorkerOptions& options)
      : limit_(options.time_limit), limit_mib_(options.memory_limit_mib) {
    const std::filesystem::path& program = options.program;
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      FailOnFile("start", program);
    socket_ = std::make_unique<FileDescriptor>(ends[0]);
    const FileDescriptor far_end(ends[1]);
    // A worker that hangs before it reads would otherwise block the sender for good.
    const timeval patience{std::chrono::ceil<std::chrono::seconds>(limit_).count() / 4 + 1, 0};
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const Owned<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> cleanup(&actions);
    posix_spawn_file_actions_adddup2(&actions, far_end.get(), kWorkerSocket);
    // The image libraries print their complaints, which the reply says better.
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, kWorkerSocket + 1);
    // In a group of its own, it is spared the terminal's Ctrl-C; its parent decides what that
    // means.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::string name = program;
    std::array<char*, 2> arguments{name.data(), nullptr};
    errno = posix_spawn(&id_, name.c_str(), &actions, &attributes, arguments.data(), environ);
    if (errno != 0) FailOnFile("start", program);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  ~Process() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  void Tell(const auto& message) {
    if (Send(socket_->get(), message)) return;
    if (errno == EAGAIN) FailHung();
    FailDied();
  }

  WorkerReply Ask(const ExtractRequest& request, const TaskContext& job) {
    const auto deadline = std::chrono::steady_clock::now() + limit_;
    Tell(request);
    for (pollfd reply{socket_->get(), POLLIN, 0}; poll(&reply, 1, 50) <= 0;) {
      job.ThrowIfCancelled();
      if (std::chrono::steady_clock::now() > deadline) FailHung();
      if (ResidentMib() > limit_mib_) {
        Fail(ErrorKind::kBadInput, "needs more than the limit of {} MiB of memory; thin the scan",
             limit_mib_);
      }
    }
    std::optional<WorkerReply> reply = ReceiveReply(socket_->get());
    if (!reply) FailDied();
    return std::move(*reply);
  }

  // One that was killed while idle, or that a large file left swollen, must not be held against
  // the next file.
  [[nodiscard]] bool IsFit() const {
    pollfd closed{socket_->get(), POLLIN, 0};
    return poll(&closed, 1, 0) == 0 &&
           ResidentMib() < std::min<std::uint64_t>(1024, limit_mib_ / 2);
  }

 private:
  // A limit on address space would not do: the libraries reserve far more than they use.
  [[nodiscard]] std::uint64_t ResidentMib() const {
    std::uint64_t reserved = 0;
    std::uint64_t resident = 0;
    std::ifstream(fmt::format("/proc/{}/statm", id_)) >> reserved >> resident;
    return PagesToMib(resident);
  }

  [[noreturn]] void FailHung() const {
    Fail(ErrorKind::kBadInput, "took more than {} s to read; thin the scan or export it again",
         std::chrono::ceil<std::chrono::seconds>(limit_).count());
  }

  [[noreturn]] void FailDied() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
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

  std::chrono::milliseconds limit_;
  std::uint64_t limit_mib_;
  pid_t id_ = 0;
  std::unique_ptr<FileDescriptor> socket_;
};

Workers::Workers(const NamedBytes& weights_file, WorkerOptions options)
    : weights_(DecodeWeights(weights_file.name, weights_file.bytes)),
      options_(std::move(options)),
      slots_(options_.most_at_once) {}

Workers::~Workers() = default;

std::vector<Features> Workers::Extract(const ExtractRequest& request, const TaskContext& job) {
  const FairSemaphore::Slot slot = slots_.Take(job, "waiting for a worker");
  try {
    return ExtractOnce(request, job);
  } catch (const WorkerDied&) {
    // One death need not be the file's fault.
    return ExtractOnce(request, job);
  }
}

std::vector<Features> Workers::ExtractOnce(const ExtractRequest& request, const TaskContext& job) {
  std::unique_ptr<Process> process;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    process = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!process || !process->IsFit()) {
    process = std::make_unique<Process>(options_);
    process->Tell(weights_);
  }
  WorkerReply reply = process->Ask(request, job);
  if (reply.stamp != WorkerReply().stamp) {
    Fail(ErrorKind::kInternal, "{} is of another version; install both programs together",
         options_.program.string());
  }
  const std::scoped_lock lock(mutex_);
  if (process->IsFit()) idle_.push_back(std::move(process));
  if (reply.features.empty()) throw Error(reply.error_kind, reply.error);
  return std::move(reply.features);
}

}  // namespace ostraca

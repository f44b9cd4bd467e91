#include "server/daemon.h"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <memory>
#include <optional>
#include <thread>
#include <tuple>

#include "base/clock.h"
#include "base/parallel.h"
#include "server/command_socket.h"
#include "server/http/api.h"
#include "server/http/auth.h"
#include "server/http/connection.h"
#include "server/listener.h"
#include "server/scheduler.h"

namespace ostraca {
namespace {

using namespace std::chrono_literals;

void PrepareProcess() {
  // A closed log pipe must not end the daemon.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // Each malloc arena grows to the size of the largest search, so their number is limited.
  mallopt(M_ARENA_MAX, 4);
  // Otherwise an arena comes to keep buffers of up to 32 MiB, such as pictures.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
}

ServiceOptions OptionsFrom(const DaemonSettings& settings, int threads) {
  ServiceOptions options{.columns = settings.catalog,
                         .backup_folder = settings.backup.folder,
                         .backup = {.keep = settings.backup.keep}};
  WorkerOptions& workers = options.workers;
  if (const auto seconds = settings.workers.time_limit_seconds)
    workers.time_limit = Seconds(*seconds);
  workers.memory_limit_mib = settings.workers.memory_limit_mib.value_or(workers.memory_limit_mib);
  // One more, so that a search with a file need not wait behind a reindex or a reader that hangs.
  workers.max_processes = static_cast<std::size_t>(threads) + 1;
  return options;
}

std::vector<WatchIngester> MakeIngesters(const Context& host, const DaemonSettings& settings) {
  std::vector<WatchIngester> ingesters;
  ingesters.reserve(settings.folders.size());
  for (const WatchedFolder& folder : settings.folders)
    ingesters.emplace_back(host.archive(), folder, host.options().workers);
  return ingesters;
}

}  // namespace

void Serve(const std::filesystem::path& root, const DaemonSettings& settings,
           const TaskContext& task, const Log& log,
           const std::function<void(const std::string&)>& on_ready) {
  Validate(settings);
  PrepareProcess();
  TaskContext opening = task;
  opening.is_cancelled = [&] {
    if (ConnectToDaemon(ArchiveFolder(root)))
      Fail(ErrorKind::kConflict, "a daemon holds {} already; `ostraca status` says where",
           root.string());
    return task.is_cancelled();
  };
  std::function<DaemonStatus()> status;
  ServiceOptions options = OptionsFrom(settings, task.threads);
  options.daemon = [&status] { return status(); };
  const Context host(root, Archive::Access::kWrite, opening, options);
  if (!IsLocalOnly(settings.server) && !HasTokens(host.archive())) {
    Fail(ErrorKind::kUsage,
         "other machines could reach it, and there are no tokens; make one with `ostraca token add "
         "NAME`, or serve on 127.0.0.1 without `hosts`");
  }

  // Each of these may use those before it, and they stop in the opposite order.
  Dispatcher dispatcher(host, log);
  HttpContext http{settings.server};
  Api api(dispatcher, settings.server);
  http.server = [&api](const HttpHead& head) { return api.Admit(head); };
  std::atomic<bool> has_ended = false;
  const auto is_stopping = [&] { return has_ended || task.is_cancelled(); };
  Scheduler scheduler(host, settings, log, is_stopping, std::time(nullptr));
  std::optional<Watcher> watcher;
  DaemonStatus constant{.started_at = UtcText()};
  Listener listener;
  constant.address = listener.ListenForHttp(
      settings.server.address, settings.server.port, settings.server.max_connections,
      [&](int it, IdleMark& idle) { ServeHttp(it, idle, http); });
  listener.ListenAt(host.archive().folder().Socket(), host.archive().folder().Records(),
                    [&](int it, IdleMark& /*idle*/) { ServeCommand(it, dispatcher); });
  watcher.emplace(
      MakeIngesters(host, settings), settings.watch, std::max(2, task.threads),
      [&host](const WatchIngester& ingester, const FoundFile& file, const std::string& signature,
              const TaskContext& own) {
        Context context = host.For({}, own, Archive::Access::kWrite);
        return ingester.Ingest(file, signature, context.archive(), context.Extractors(), own);
      },
      log);
  status = [&] {
    DaemonStatus now = constant;
    now.folders = watcher->Status();
    for (const FolderStatus& it : now.folders)
      now.queue += it.settling + it.queued + it.beyond_queue;
    scheduler.Describe(now, std::time(nullptr));
    return now;
  };
  const auto start = [](const auto& work) {
    return std::jthread([work] {
      KeepThreadSerial();
      work();
    });
  };
  const std::array threads{start([&] { scheduler.KeepPurging(); }),
                           start([&] { scheduler.KeepRenewing(); }), start([&] {
                             for (; !is_stopping(); std::this_thread::sleep_for(200ms))
                               scheduler.Poll(std::time(nullptr));
                           })};
  // Destroyed first, so that those threads also end if the listener fails.
  const std::shared_ptr<void> on_exit(nullptr, [&](void* /*none*/) { has_ended = true; });
  on_ready(constant.address);
  listener.RunUntil(task.is_cancelled);
  log("stopping");
}

}  // namespace ostraca

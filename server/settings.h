#pragma once

// The daemon's settings, as config/settings.toml explains them to operators.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "indexer/watcher.h"
#include "service/context.h"

namespace ostraca {

struct HttpSettings {
  std::string address = "127.0.0.1";
  int port = 8417;
  std::vector<std::string> hosts;
  std::uint64_t max_body_mib = 512;
  std::size_t max_connections = 128;
  double idle_seconds = 30;
  double request_seconds = 300;
  OSTRACA_FIELDS(address, port, hosts, max_body_mib, max_connections, idle_seconds, request_seconds)
};

struct WorkerSettings {
  std::optional<double> time_limit_seconds;
  std::optional<std::uint64_t> memory_limit_mib;
  OSTRACA_FIELDS(time_limit_seconds, memory_limit_mib)
};

struct ReindexSettings {
  bool enabled = true;
  std::string at = "02:30";
  OSTRACA_FIELDS(enabled, at)
};

struct BackupSettings {
  std::optional<std::string> folder;
  std::string at = "04:30";
  std::size_t keep = 0;
  OSTRACA_FIELDS(folder, at, keep)
};

struct DaemonSettings {
  HttpSettings server;
  WorkerSettings workers;
  WatchOptions watch;
  ReindexSettings reindex;
  BackupSettings backup;
  ColumnPolicy catalog;
  OSTRACA_FIELDS(server, workers, watch, reindex, backup, catalog)

  std::vector<WatchedFolder> folders;  // From the `[[folder]]` tables.
};

// Paths are taken from the file's own folder. Throws kUsage for a key that is unknown.
[[nodiscard]] DaemonSettings ReadSettings(const std::filesystem::path& file);

// A kind of `design` makes it a folder of drawings.
[[nodiscard]] WatchedFolder FolderToWatch(const std::filesystem::path& path, std::string prefix,
                                          ScanOptions settings);

// Throws kUsage for values that cannot work.
void Validate(const DaemonSettings& settings);

}  // namespace ostraca

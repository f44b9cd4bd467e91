#include "server/settings.h"

#include <toml++/toml.h>

#include <sstream>
#include <tuple>
#include <utility>

#include "base/files.h"
#include "base/schema.h"
#include "indexer/schedule.h"
#include "io/text_cursor.h"
#include "service/validation.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

Json AsJson(const fs::path& file) {
  constexpr std::size_t kLargest = std::size_t{1} << 20U;
  const Bytes bytes = ReadFile(file, kLargest + 1);
  if (bytes.size() > kLargest) Fail(ErrorKind::kUsage, "is past the limit of 1 MiB");
  try {
    std::string storage;
    std::stringstream json;
    json << toml::json_formatter(toml::parse(DecodeText(bytes, storage)));
    return ParseJson(json.str());
  } catch (const toml::parse_error& error) {
    Fail(ErrorKind::kUsage, "line {}: {}", error.source().begin.line, error.description());
  }
}

Json FileSchema() {
  Json folder = SchemaOf<ScanOptions>(Requiredness::kOptional);
  schema::AddMember(folder, "path", schema::Of("string"), Requiredness::kRequired);
  schema::AddMember(folder, "prefix", schema::Of("string"), Requiredness::kOptional);
  Json whole = SchemaOf<DaemonSettings>(Requiredness::kOptional);
  schema::AddMember(whole, "folder", schema::OfList(folder), Requiredness::kOptional);
  return whole;
}

fs::path WithSlash(const fs::path& path) { return (fs::absolute(path) / "").lexically_normal(); }

fs::path PathIn(const fs::path& file, const std::string& typed) {
  if (typed.empty() || typed.starts_with('~'))
    Fail(ErrorKind::kUsage, "\"{}\" is no folder's path; write it out in full", typed);
  return WithSlash(fs::absolute(file).parent_path() / typed);
}

}  // namespace

DaemonSettings ReadSettings(const fs::path& file) {
  try {
    const Json json = AsJson(file);
    ValidateSchema(json, FileSchema());
    auto settings = json.get<DaemonSettings>();
    for (const Json& folder : json.value("folder", Json::array())) {
      settings.folders.push_back(FolderToWatch(
          PathIn(file, folder["path"]), folder.value("prefix", ""), folder.get<ScanOptions>()));
    }
    if (auto& folder = settings.backup.folder) folder = PathIn(file, *folder).parent_path();
    Validate(settings);
    return settings;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kStorage) throw;
    Fail(error.kind(), "{}: {}", file.string(), error.what());
  }
}

WatchedFolder FolderToWatch(const fs::path& path, std::string prefix, ScanOptions settings) {
  const bool has_drawings = settings.kind == StatedKind::kDesign;
  if (has_drawings) settings.kind.reset();
  return {WithSlash(path), std::move(prefix),
          has_drawings ? Collection::kDesigns : Collection::kObjects, settings};
}

void Validate(const DaemonSettings& settings) {
  const auto number = [](auto value) { return static_cast<double>(value); };
  RequireRange("server.port", settings.server.port, 0, 65535);
  RequireRange("server.max_body_mib", number(settings.server.max_body_mib), 1, 8192);
  RequireRange("server.max_connections", number(settings.server.max_connections), 1, 4096);
  RequireRange("server.idle_seconds", settings.server.idle_seconds, 0.1, 3600);
  RequireRange("server.request_seconds", settings.server.request_seconds, 0.001, 86400);
  RequireRange("workers.time_limit_seconds", settings.workers.time_limit_seconds, 1, 86400);
  RequireRange("workers.memory_limit_mib", number(settings.workers.memory_limit_mib.value_or(256)),
               256, 1e9);
  RequireRange("watch.settle_seconds", settings.watch.settle_seconds, 0, 86400);
  RequireRange("watch.walk_seconds", settings.watch.walk_seconds, 0.1, 1e6);
  RequireRange("watch.queue_limit", number(settings.watch.queue_limit), 1, 1e5);
  for (const std::string& at : {settings.reindex.at, settings.backup.at})
    std::ignore = ParseTimeOfDay(at);
  for (const WatchedFolder& folder : settings.folders) {
    Validate(folder.settings);
    for (const WatchedFolder& other : settings.folders) {
      if (&other == &folder || !folder.path.string().starts_with(other.path.string())) continue;
      Fail(ErrorKind::kUsage,
           "{} lies in {}, which is watched with all below it; watch folders side by side",
           folder.path.string(), other.path.string());
    }
  }
}

}  // namespace ostraca

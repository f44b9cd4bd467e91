#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "base/task_context.h"
#include "server/settings.h"

namespace ostraca {

// Holds an archive, watches folders, keeps the schedule and answers HTTP and commands, until the
// task is cancelled. Then it cancels all that is under way, and returns when that has stopped.
// `on_ready` gets its URL.
void Serve(const std::filesystem::path& root, const DaemonSettings& settings,
           const TaskContext& task, const Log& log,
           const std::function<void(const std::string&)>& on_ready);

}  // namespace ostraca

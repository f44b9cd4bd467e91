#include "benchmarks/command.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/owned.h"
#include "benchmarks/timing.h"
#include "tests/support/scratch.h"

namespace ostraca {

namespace fs = std::filesystem;

fs::path OwnProgram() { return BesideProgram("ostraca"); }

pid_t Spawn(Words words, const fs::path& folder) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const Owned<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> cleanup(&actions);
  if (!folder.empty()) {
    for (const auto& [stream, name] : {std::pair(STDOUT_FILENO, "out"), {STDERR_FILENO, "err"}})
      posix_spawn_file_actions_addopen(&actions, stream, (folder / name).c_str(),
                                       O_WRONLY | O_CREAT, 0600);
  }
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  pid_t id = 0;
  errno = posix_spawn(&id, pointers[0], &actions, nullptr, pointers.data(), environ);
  if (errno != 0) FailOnFile("start", words[0]);
  return id;
}

TimedAnswer RunCommand(const fs::path& program, const fs::path& archive, Words words) {
  words.insert(words.begin(), {program, "-C", archive, "--json", "--threads", "1"});
  const Scratch scratch;
  int status = 0;
  const double seconds =
      MeasureSeconds([&] { return waitpid(Spawn(words, scratch.path()), &status, 0); });
  if (status != 0)
    Fail(ErrorKind::kInternal, "{}: {}", fmt::join(words, " "), AsText(ReadFile(scratch / "err")));
  return {seconds, Json::parse(ReadFile(scratch / "out"))};
}

double FolderMib(const fs::path& folder) {
  double bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    bytes += entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
  return bytes / (1 << 20);
}

}  // namespace ostraca

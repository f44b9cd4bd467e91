#include "benchmarks/command.h"

#include <fmt/format.h>

#include <utility>

#include "base/error.h"
#include "benchmarks/timing.h"

namespace ostraca {

namespace fs = std::filesystem;

namespace {

TimedAnswer Launch(const Words& launcher, const fs::path& archive, Words words) {
  words.insert(words.begin(), {"-C", archive, "--json", "--threads", "1"});
  Finished finished;
  const double seconds =
      MeasureSeconds([&] { finished = Program(".", words, {}, launcher).Wait(); });
  if (finished.status != 0)
    Fail(ErrorKind::kInternal, "{}: {}", fmt::join(words, " "), finished.err);
  return {seconds, finished.Parsed()};
}

}  // namespace

TimedAnswer RunCommand(const fs::path& program, const fs::path& archive, Words words) {
  return Launch({program}, archive, std::move(words));
}

CommandCost MeasureCommand(const fs::path& archive, Words words) {
  const PeakMemory peak;
  const TimedAnswer run = Launch(peak.Launcher(), archive, std::move(words));
  return {run.seconds, peak.Mib(), run.answer};
}

double FolderMib(const fs::path& folder) {
  double bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    bytes += entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
  return bytes / (1 << 20);
}

void CloneArchive(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const fs::path& path : fs::recursive_directory_iterator(from)) {
    const fs::path below = path.lexically_relative(from);
    const bool is_constant =
        path.extension() == ".sst" || *below.begin() == "originals" || *below.begin() == "index";
    if (fs::is_directory(path)) {
      fs::create_directory(to / below);
    } else {
      fs::copy(path, to / below,
               is_constant ? fs::copy_options::create_hard_links : fs::copy_options::none);
    }
  }
}

}  // namespace ostraca

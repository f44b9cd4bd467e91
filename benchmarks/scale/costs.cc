#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/parallel.h"
#include "benchmarks/command.h"
#include "benchmarks/scale/measures.h"
#include "benchmarks/served.h"
#include "service/reindex.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

// A temporary clone of an archive, or an empty archive if `from` is empty.
struct TemporaryArchive {
  TemporaryArchive(const Collections& made, const fs::path& from)
      : root(made.large.parent_path() / "copy") {
    fs::remove_all(root);
    from.empty() ? ArchiveFolder::Create(root) : CloneArchive(from, root);
  }
  TemporaryArchive(const TemporaryArchive&) = delete;
  TemporaryArchive& operator=(const TemporaryArchive&) = delete;
  ~TemporaryArchive() {
    std::error_code ignored;
    fs::remove_all(root, ignored);
  }

  fs::path root;
};

// Sherds that no archive has.
std::vector<NamedBytes> NewSherds(const Sizes& sizes, std::size_t count) {
  std::vector<NamedBytes> files;
  files.reserve(count);
  for (std::size_t i = 0; i < count; ++i) files.push_back(MakeSherdFile(sizes.Most() + i));
  return files;
}

// The first few start the workers, and are not timed.
double SecondsToAddAll(const Collections& made, const std::vector<NamedBytes>& files, int threads) {
  const TemporaryArchive copy(made, {});
  Context context(copy.root, Archive::Access::kWrite, {threads});
  const auto rest = files.begin() + 2;
  AddFiles(context, {files.begin(), rest}, {});
  return MeasureSeconds([&] { return AddFiles(context, {rest, files.end()}, {}); }) /
         static_cast<double>(files.end() - rest);
}

struct Day {
  // For each scan, added one at a time, including the index flushes that this causes.
  double add_seconds = 0;
  double quiet_night_seconds = 0;
  double night_seconds = 0;
};

Day MeasureDay(const Collections& made, const fs::path& archive,
               const std::vector<NamedBytes>& files) {
  const TemporaryArchive copy(made, archive);
  Context context(copy.root, Archive::Access::kWrite, {});
  const auto night = [&] {
    return MeasureSeconds([&] { return Reindex(context, {.retry = false}); });
  };
  const std::uint64_t counter_before = context.archive().Counter();
  AddFiles(context, {files.front()}, {});
  std::ignore = night();
  Day day{.quiet_night_seconds = night()};
  for (auto file = files.begin() + 1; file != files.end(); ++file)
    day.add_seconds += MeasureSeconds([&] { return AddFiles(context, {*file}, {}); }) /
                       static_cast<double>(files.size() - 1);
  if (context.archive().ListKeysFrom(counter_before + 1).size() != files.size())
    Fail(ErrorKind::kInternal, "some of the sherds that were timed were not added");
  day.night_seconds = night();
  return day;
}

// The peak memory of the daemon and its workers, over one upload and four clients that search.
double ServingMib(const Collections& made, const NamedBytes& scan) {
  const TemporaryArchive copy(made, made.large);
  const Served served(copy.root);
  const auto require = [](const Reply& reply) {
    if (reply.status != 200) Fail(ErrorKind::kInternal, "the daemon answered {}", reply.body);
  };
  require(served.client.Send("POST", "/api/objects?name=new.ply", std::string(AsText(scan.bytes))));
  const Sizes& sizes = made.sizes;
  ParallelFor({.threads = 4}, "serving", 2 * sizes.Unseen(), [&](std::size_t i) {
    const auto about = [](const std::string& name) { return Json{{"subject", {{"name", name}}}}; };
    require(served.client.Get("/api/browse"));
    require(served.client.Post("/api/find", about(DesignId(sizes.Unseen() + i % sizes.Designs()))));
    for (const char* target : {"/api/identify", "/api/find", "/api/similar"})
      require(served.client.Post(target, about(SherdId(i))));
  });
  return served.PeakMib();
}

// What one of `count` objects adds to a folder of an archive.
struct Footprint {
  Footprint(const fs::path& smaller, const fs::path& larger, std::size_t count)
      : original(Each(smaller, larger, "originals", count)),
        features(Each(smaller, larger, "db", count)),
        index(Each(smaller, larger, "index", count)) {}

  static double Each(const fs::path& smaller, const fs::path& larger, const char* folder,
                     std::size_t count) {
    return (FolderMib(larger / folder) - FolderMib(smaller / folder)) /
           static_cast<double>(std::max<std::size_t>(count, 1));
  }
  [[nodiscard]] std::string Row(const char* what) const {
    return fmt::format("| {} | {:.2f} | {:.2f} | {:.2f} |\n", what, original, features, index);
  }

  double original;
  double features;
  double index;
};

}  // namespace

std::string Costs(const Collections& made, Figures& figures) {
  const Sizes& sizes = made.sizes;
  // Enough for the index to be flushed once or twice.
  const std::vector<NamedBytes> files =
      NewSherds(sizes, std::min<std::size_t>(41, sizes.sherds / 10 + 1));
  const double one = SecondsToAddAll(made, files, 1);
  const double two = SecondsToAddAll(made, files, 2);
  const Day empty = MeasureDay(made, {}, files);
  const Day small = MeasureDay(made, made.small, files);
  const Day large = MeasureDay(made, made.large, files);
  const double serving_mib = ServingMib(made, files.front());
  figures["serving_mib"] = serving_mib;
  const std::size_t added = files.size() - 1;
  std::string text = fmt::format(
      "| | |\n|---|---|\n"
      "| adding a sherd on one thread, and on two | {:.3f} s and {:.3f} s: **{:.2f} times** as "
      "fast |\n"
      "| adding {} one at a time to an empty archive, and to one of {} | {:.3f} s and {:.3f} s "
      "each: **{:.2f} times** as long |\n"
      "| the night after that, among {} sherds and among {} | {:.1f} s and {:.1f} s |\n"
      "| a night with nothing new, likewise | {:.2f} s and {:.2f} s |\n"
      "| the peak memory of the daemon and its worker, serving {} sherds to four clients | "
      "**{:.0f} MiB** |\n\n",
      one, two, one / two, added, sizes.Most(), empty.add_seconds, large.add_seconds,
      large.add_seconds / empty.add_seconds, sizes.sherds / 10, sizes.Most(), small.night_seconds,
      large.night_seconds, small.quiet_night_seconds, large.quiet_night_seconds, sizes.Most(),
      serving_mib);

  const Footprint sherd(made.small, made.medium, sizes.sherds - sizes.sherds / 10);
  text += "| MiB on disk for each | original | features | index |\n|---|---|---|---|\n" +
          sherd.Row("sherd") +
          Footprint(made.few_designs, made.small, sizes.Designs() - sizes.Designs() / 10)
              .Row("design") +
          Footprint(made.few_reliefs, made.reliefs, sizes.reliefs - (sizes.reliefs + 9) / 10)
              .Row("relief of 40,000 vertices");

  text +=
      "\n| estimated from these | disk, besides the originals | of which the index | core-hours to "
      "add | and for the first night |\n|---|---|---|---|---|\n";
  for (const double scans : {1e5, 1e6}) {
    text += fmt::format("| {:.0f} sherds | {:.0f} GiB | {:.0f} GiB | {:.0f} | {:.0f} |\n", scans,
                        scans * (sherd.features + sherd.index) / 1024, scans * sherd.index / 1024,
                        scans * large.add_seconds / 3600,
                        scans * (large.night_seconds - large.quiet_night_seconds) /
                            static_cast<double>(added) / 3600);
  }
  return text;
}

}  // namespace ostraca

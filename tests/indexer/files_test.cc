// Finding users' files, reading them whole, and surviving the worker that parses them.

#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <thread>
#include <tuple>

#include "base/memory_limit.h"
#include "indexer/walk.h"
#include "indexer/whole_file.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

TEST_CASE("ids are paths below the named folder, in natural order") {
  const Scratch folder;
  for (const char* name : {"in/Site A/t10.xyz", "in/Site A/t2.v1.xyz", "in/壺.ply", "in/.git/a.xyz",
                           "in/skin.png", "lone.xyz"}) {
    folder.Write(name, AsBytes("1 2 3"));
  }
  folder.Write("in/pot.mtl", AsBytes("map_Kd skin.png\n"));
  fs::create_directory_symlink(folder / "in", folder / "in/Site A/loop");
  ArchiveFolder::Create(folder / "in/archive");
  std::vector<std::string> ids;
  for (const FoundFile& file : Walk({folder / "in", folder / "lone.xyz"}, "2024")) {
    if (!file.refusal) ids.push_back(file.id);
  }
  CHECK(ids == std::vector<std::string>{"2024/Site A/t2.v1", "2024/Site A/t10", "2024/pot",
                                        "2024/壺", "2024/lone"});
  CHECK(Walk({folder / "lone.xyz"}, "old-").at(0).id == "old-lone");
}

TEST_CASE("a file that is still being written is not read until it is whole") {
  const Scratch folder;
  const fs::path path = folder.Write("a.xyz", AsBytes("1 2 3\n"));
  SUBCASE("a copy that holds it open and has stalled") {
    const FileDescriptor copying(path, O_WRONLY);
    CHECK_REFUSED(ReadWholeFile(path, {}, {}), "still being written");
  }
  SUBCASE("a copy that finishes soon") {
    std::ofstream(path, std::ios::app) << "4 5 6\n";
    const std::jthread copying([&] {
      std::this_thread::sleep_for(300ms);
      std::ofstream(path, std::ios::app) << "7 8 9\n";
    });
    CHECK(AsText(ReadWholeFile(path, {}, {}).bytes) == "1 2 3\n4 5 6\n7 8 9\n");
  }
}

TEST_CASE("what is no file, too large, or lacks its companion is refused unread") {
  const Scratch folder;
  CHECK_REFUSED(ReadWholeFile(folder / "gone", {}, {}), "No such file");
  mkfifo((folder / "pipe.xyz").c_str(), 0600);
  CHECK_REFUSED(ReadWholeFile(folder / "pipe.xyz", {}, {}), "not an ordinary file");
  fs::resize_file(folder.Write("huge.xyz", AsBytes("1 2 3\n")), std::uintmax_t{5} << 30U);
  CHECK_REFUSED(ReadWholeFile(folder / "huge.xyz", {}, {}), "limit of 4 GiB");
  const fs::path model = folder.Write("in/a.gltf", AsBytes(R"({"buffers": [{"uri": "a.bin"}]})"));
  CHECK_REFUSED(ReadWholeFile(model, {}, {}), "needs a.bin");
  fs::create_symlink(folder.Write("private", AsBytes("secret")), folder / "in/a.bin");
  CHECK_REFUSED(ReadWholeFile(model, {}, {}), "outside its folder");
}

TEST_CASE("a worker that crashes or hangs costs one file") {
  const Scratch folder;
  std::string fault;
  std::string reason;
  std::string first_times = "mkdir \"$0.ran\"";
  SUBCASE("crash") {
    std::tie(fault, reason) = std::pair("kill -SEGV $$", "Segmentation fault");
    first_times += " || mkdir \"$0.ran again\"";
  }
  SUBCASE("hang while reading") {
    std::tie(fault, reason) = std::pair("exec cat <&3", "took more than");
  }
  SUBCASE("hang before reading") {
    std::tie(fault, reason) = std::pair("exec sleep 600", "took more than");
  }
  // It fails at first, and is the real worker after that.
  const fs::path worker = folder.Write(
      "worker", AsBytes(fmt::format("#!/bin/sh\nif {}; then head -c 1 <&3; {}; fi\nexec '{}'\n",
                                    first_times, fault, WorkerProgram().string())));
  fs::permissions(worker, fs::perms::owner_all);
  ArchiveFolder::Create(folder / "archive");
  // The real worker has to load its libraries in a quarter of this, even on a busy machine.
  Context context(folder / "archive", Archive::Access::kWrite, {}, {{worker, 20s}});
  const std::vector<AddedFile> files =
      AddFiles(context, {{"bad.xyz", ToBytes("1 2 3")}, SherdFile(1)}, {});
  CHECK_HAS(files.at(0).message, reason);
  CHECK(files.at(1).outcome == Outcome::kAdded);
}

TEST_CASE("a worker's memory is limited by its control groups") {
  const Scratch root;
  const std::uint64_t machine = UsableMemoryMib(root.path());
  root.Write("proc/self/cgroup", AsBytes("5:cpu:/other\n4:memory:/a/b\n0::/a/b\n"));
  root.Write("sys/fs/cgroup/a/b/memory.max", AsBytes("max\n"));
  CHECK(UsableMemoryMib(root.path()) == machine);
  root.Write("sys/fs/cgroup/a/memory.max", AsBytes("536870912\n"));
  CHECK(UsableMemoryMib(root.path()) == 512);
  root.Write("sys/fs/cgroup/memory/a/b/memory.limit_in_bytes", AsBytes("268435456\n"));
  CHECK(UsableMemoryMib(root.path()) == 256);
}

}  // namespace ostraca

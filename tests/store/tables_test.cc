// The database's tables, and the limit on open files.

#include <filesystem>

#include "store/disk/keys.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t CountTables(const fs::path& archive) {
  return std::count_if(fs::directory_iterator(archive / "db"), {},
                       [](const fs::path& it) { return it.extension() == ".sst"; });
}

}  // namespace

TEST_CASE_FIXTURE(CliFixture, "commands that each add a little do not pile up tables") {
  for (std::uint64_t serial = 1; serial <= 100; ++serial) {
    Archive(*this / "archive", Archive::Access::kWrite)
        .database()
        .Commit({{ColumnFamily::kDerived, keys::OfFeatures(serial, "pattern"), "features"},
                 keys::Put(keys::kCounter, keys::Number(serial))});
    REQUIRE(CountTables(*this / "archive") < 30);
  }
  CHECK(Archive(*this / "archive", Archive::Access::kRead)
            .database()
            .Keys(ColumnFamily::kDerived, "")
            .size() == 100);
}

TEST_CASE_FIXTURE(
    CachedFixture,
    "a low limit on open files is raised, or is named, and is never taken for damage") {
  launcher = {"prlimit", "--nofile=7:1024", BuiltProgram()};
  CHECK(Ask({"identify", "s1"})["hits"][0]["design"] == "d1");
  CHECK(Ask({"check"})["ok"] == true);
  CHECK(Ask({"backup", "backups"})["warnings"].empty());

#ifndef __SANITIZE_ADDRESS__  // That build has UBSan too, which opens a pipe to check a type.
  launcher[1] = "--nofile=7:7";
  for (const Texts& words : {Texts{"check"}, Texts{"backup", "other"}}) {
    const Finished refused = Run(words);
    CHECK(refused.status == 1);
    CHECK_HAS(refused.err, "ulimit -n");
    CHECK(refused.out.find("restore") == std::string::npos);
  }
#endif
}

}  // namespace ostraca

// Other users of the same machine. The cases that act as them need root.

#include <sys/fsuid.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>

#include "base/installation.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kNobody = 65534;  // Its group has the same number.

// A socket belongs to the file system user of the thread that made it.
struct AsNobody {
  AsNobody() { setfsuid(kNobody); }
  AsNobody(const AsNobody&) = delete;
  AsNobody& operator=(const AsNobody&) = delete;
  ~AsNobody() { setfsuid(0); }
};

bool IsRoot() { return geteuid() == 0; }

void Share(const fs::path& folder, uid_t owner, gid_t group, unsigned mode) {
  std::vector<fs::path> paths{fs::recursive_directory_iterator(folder), {}};
  paths.push_back(folder);
  for (const fs::path& path : paths) {
    REQUIRE(chown(path.c_str(), owner, group) == 0);
    fs::permissions(path, static_cast<fs::perms>(fs::is_directory(path) ? mode : mode & 0666U));
  }
}

}  // namespace

TEST_CASE_FIXTURE(CliFixture, "a request from nginx with nothing but proxy_pass needs a token") {
  const Daemon daemon(*this);
  const Line line(daemon.port);
  line.Send(fmt::format(
      "GET /api/holds HTTP/1.0\r\nHost: 127.0.0.1:{}\r\nConnection: close\r\n\r\n", daemon.port));
  CHECK(line.Receive().status == 401);
  CHECK(daemon.Get("/api/holds").status == 200);
}

TEST_CASE_FIXTURE(CachedFixture, "the port lets a user do no more than the file system does" *
                                     doctest::skip(!IsRoot())) {
  fs::permissions(path(), static_cast<fs::perms>(0755));
  const Daemon daemon(*this);
  const auto status_of = [&](const char* method) {
    const AsNobody nobody;
    return daemon.Send(method, "/api/objects/s0").status;
  };
  for (const auto& [group, mode] :
       {std::pair(0U, 0750U), {0U, 0775U}, {kNobody, 0750U}, {kNobody, 0707U}}) {
    Share(*this / "archive", 0, group, mode);
    CHECK(status_of("GET") == 401);
    CHECK(status_of("DELETE") == 401);
  }
  Share(*this / "archive", 0, kNobody, 0770);
  CHECK(status_of("GET") == 200);
  fs::permissions(path(), fs::perms::owner_all);
  CHECK(status_of("GET") == 401);
  {
    // The kernel takes a socket that is closed at once for root's. These come last, since the
    // daemon may read them late, and must not do so while this user has access.
    const AsNobody nobody;
    for (int i = 0; i < 20; ++i)
      Line(daemon.port).Send("DELETE /api/objects/s0 HTTP/1.1\r\nHost: localhost\r\n\r\n");
  }
  CHECK(status_of("GET") == 401);
  CHECK(daemon.Get("/api/objects/s0").status == 200);
}

TEST_CASE_FIXTURE(
    CachedFixture,
    "members of the archive's group take turns with the service, whatever their umask" *
        doctest::skip(!IsRoot())) {
  // The build may lie where other users cannot reach it.
  fs::permissions(path(), static_cast<fs::perms>(0755));
  for (const fs::path& part : {BuiltProgram(), WorkerProgram(), DataFile("").parent_path()})
    fs::copy(part, *this / part.filename(), fs::copy_options::recursive);
  const auto become = [&](const char* user, const char* group) {
    launcher = {"setpriv", "--reuid",
                user,      "--regid",
                group,     "--groups",
                "700",     "/bin/sh",
                "-c",      "umask 077; exec \"$@\"",
                "sh",      *this / "ostraca"};
  };
  Write("r1.ply", SmallRelief(1).bytes);
  Write("r2.ply", SmallRelief(2).bytes);
  Share(*this / "archive", 700, 700, 0770);
  fs::permissions(*this / "archive/db/LOCK", static_cast<fs::perms>(0640));
  fs::remove(*this / "archive/lock");

  become("701", "701");
  Ask({"add", "r1.ply"});
  launcher.clear();
  Ask({"rename", "s0", "by-root"});
  become("700", "700");
  const Daemon daemon(*this);
  become("702", "702");
  Ask({"add", "r2.ply"});
  Ask({"remove", "r1"});
  CHECK(Ask({"check"})["ok"] == true);
  CHECK(Ask({"status"})["daemon"].is_object());
}

TEST_CASE_FIXTURE(CachedFixture,
                  "a backup, and what is restored from it, is as private as the archive") {
  fs::permissions(*this / "archive", fs::perms::owner_all);
  Ask({"backup", "backups"});
  Ask({"restore", "backups", "restored"});
  for (const char* copy : {"backups", "restored"})
    CHECK(fs::status(*this / copy).permissions() == fs::perms::owner_all);
}

TEST_CASE_FIXTURE(CliFixture, "a folder that is open to all does not open what is made in it") {
  for (const char* name : {"own", "backups"}) {
    fs::create_directory(*this / name);
    fs::permissions(*this / name, fs::perms::all);
  }
  launcher = {"/bin/sh", "-c", "umask 077; exec \"$@\"", "sh", BuiltProgram()};
  Ask({"init", "own"});
  Ask({"-C", "own", "backup", "backups"});

  for (const char* name : {"own/db", "own/originals", "backups"})
    CHECK(fs::status(*this / name).permissions() == fs::perms::owner_all);
}

}  // namespace ostraca

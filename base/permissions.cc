#include "base/permissions.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace ostraca {
namespace {

namespace fs = std::filesystem;

std::vector<gid_t> LookUpGroups(uid_t user) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> storage{};
  getpwuid_r(user, &entry, storage.data(), storage.size(), &found);
  if (found == nullptr) return {};
  int count = 0;
  getgrouplist(entry.pw_name, entry.pw_gid, nullptr, &count);
  std::vector<gid_t> groups(static_cast<std::size_t>(count), entry.pw_gid);
  getgrouplist(entry.pw_name, entry.pw_gid, groups.data(), &count);
  return groups;
}

// `wanted` is made of R_OK, W_OK and X_OK.
bool Permits(const fs::path& path, uid_t user, const std::vector<gid_t>& groups, mode_t wanted) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return false;
  if (status.st_uid == user) return (status.st_mode >> 6U & wanted) == wanted;
  if (getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0) return false;
  const bool is_member = std::ranges::count(groups, status.st_gid) > 0;
  return (status.st_mode >> (is_member ? 3U : 0U) & wanted) == wanted;
}

}  // namespace

void CopyPermissions(const fs::path& folder, const fs::path& made) {
  struct stat model{};
  struct stat own{};
  if (stat(folder.c_str(), &model) != 0 || lstat(made.c_str(), &own) != 0 || S_ISLNK(own.st_mode))
    return;
  // Only root can give a file away, and a user can give it only to one of their own groups.
  const uid_t owner = geteuid() == 0 ? model.st_uid : own.st_uid;
  const bool has_group = (owner == own.st_uid && model.st_gid == own.st_gid) ||
                         lchown(made.c_str(), owner, model.st_gid) == 0;
  mode_t mode = model.st_mode & (S_ISDIR(own.st_mode) ? 02777U : 0666U);
  // A different group gets what the folder gives to everyone.
  if (!has_group) mode = (mode & ~070U) | (mode & 07U) << 3U;
  if (mode != (own.st_mode & 07777U))
    std::ignore = fchmodat(AT_FDCWD, made.c_str(), mode, AT_SYMLINK_NOFOLLOW);
}

void InheritPermissions(const fs::path& made) {
  CopyPermissions(fs::absolute(made).parent_path(), made);
}

void RestrictToReadersOf(const fs::path& source, const fs::path& folder) {
  struct stat model{};
  struct stat own{};
  if (stat(source.c_str(), &model) != 0 || stat(folder.c_str(), &own) != 0) return;
  const mode_t others = model.st_mode & 07U;
  const mode_t group = model.st_gid == own.st_gid ? model.st_mode & 070U : others << 3U;
  std::ignore = chmod(folder.c_str(), own.st_mode & (07700U | group | others));
}

bool MayWriteIn(uid_t user, const std::vector<fs::path>& folders) {
  if (user == 0) return true;
  const std::vector<gid_t> groups = LookUpGroups(user);
  return std::ranges::all_of(folders, [&](const fs::path& folder) {
    fs::path path;
    for (const fs::path& part : fs::canonical(folder)) {
      path /= part;
      if (!Permits(path, user, groups, X_OK)) return false;
    }
    return Permits(path, user, groups, R_OK | W_OK);
  });
}

}  // namespace ostraca

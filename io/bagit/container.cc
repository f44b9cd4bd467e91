#include "io/bagit/container.h"

#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/owned.h"
#include "base/text.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void RefuseLink(const std::string& path) {
  Fail(ErrorKind::kBadInput, "{:.200} is a link or a device, which may lead outside the bag", path);
}

void List(BagContainer& container, const std::string& path, std::uint64_t size) {
  if (!container.sizes.emplace(path, size).second)
    Fail(ErrorKind::kBadInput, "has two files called {:.200}", path);
}

BagContainer OpenFolder(const fs::path& folder) try {
  BagContainer container;
  std::map<std::string, fs::path> on_disk;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string path = NormalText(entry.path().lexically_relative(folder).string());
    if (entry.is_symlink() || !(entry.is_directory() || entry.is_regular_file())) RefuseLink(path);
    if (entry.is_directory()) continue;
    List(container, path, entry.file_size());
    on_disk[path] = entry.path();
  }
  container.stream = [on_disk](const std::string& path, const TakePiece& take) {
    StreamFile(on_disk.at(path), take);
  };
  return container;
} catch (const fs::filesystem_error& error) {
  Fail(ErrorKind::kBadInput, "cannot read {}: {}", error.path1().string(), error.code().message());
}

void StreamMember(zip_t* zip, const zip_stat_t& member, const TakePiece& take) {
  const Owned<zip_file_t, zip_fclose> file(zip_fopen_index(zip, member.index, 0));
  Bytes piece(std::size_t{1} << 18U);
  zip_int64_t size = -1;
  std::uint64_t total = 0;
  while (file && (size = zip_fread(file.get(), piece.data(), piece.size())) > 0 &&
         (total += static_cast<std::uint64_t>(size)) <= member.size)
    take(ByteView(piece).first(static_cast<std::size_t>(size)));
  if (size != 0) Fail(ErrorKind::kBadInput, "{:.200} cannot be unpacked", NormalText(member.name));
}

// A bag is zipped with its own folder around it, or without.
BagContainer ListZip(zip_t* opened) {
  if (opened == nullptr) Fail(ErrorKind::kBadInput, "is neither a folder nor a whole ZIP file");
  const std::shared_ptr<zip_t> zip(opened, zip_discard);
  std::map<std::string, zip_stat_t> members;
  BagContainer container;
  std::string top;
  if (zip_name_locate(opened, "bagit.txt", 0) < 0) {
    const zip_int64_t index = zip_name_locate(opened, "bagit.txt", ZIP_FL_NODIR);
    if (index >= 0) top = NormalText(zip_get_name(opened, static_cast<zip_uint64_t>(index), 0));
    top.erase(top.rfind('/') + 1);
  }
  for (zip_uint64_t i = 0; std::cmp_less(i, zip_get_num_entries(opened, 0)); ++i) {
    zip_stat_t member{};
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    if (zip_stat_index(opened, i, 0, &member) != 0 ||
        zip_file_get_external_attributes(opened, i, 0, &system, &attributes) != 0)
      Fail(ErrorKind::kBadInput, "is a damaged ZIP file");
    const std::string name = NormalText(member.name);
    RefuseEscape(name);
    if (system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16U)) RefuseLink(name);
    if (name.ends_with('/') || !name.starts_with(top)) continue;
    List(container, name.substr(top.size()), member.size);
    members[name.substr(top.size())] = member;
  }
  container.stream = [zip, members](const std::string& path, const TakePiece& take) {
    StreamMember(zip.get(), members.at(path), take);
  };
  return container;
}

}  // namespace

void RefuseEscape(const std::string& path) {
  std::string slashed = "/" + path + "/";
  std::ranges::replace(slashed, '\\', '/');
  if (slashed.starts_with("//") || slashed.starts_with("/~") ||
      slashed.find("/../") != std::string::npos || slashed.find(":/") == 2)
    Fail(ErrorKind::kBadInput, "the path \"{:.200}\" leads outside the bag", path);
}

BagContainer OpenContainer(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::exists(path, unreadable)) Fail(ErrorKind::kBadInput, "there is no such folder or file");
  if (fs::is_directory(path, unreadable)) return OpenFolder(path);
  return ListZip(fs::is_regular_file(path, unreadable) ? zip_open(path.c_str(), ZIP_RDONLY, nullptr)
                                                       : nullptr);
}

BagContainer OpenZip(ByteView bytes) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip_t* const zip =
      source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (zip == nullptr) zip_source_free(source);
  return ListZip(zip);
}

}  // namespace ostraca

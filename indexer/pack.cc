#include "indexer/pack.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "base/binary.h"
#include "base/error.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMagic = "ostraca pack 1\n";

struct Directory {
  std::string stamp;
  std::vector<PackEntry> entries;
  OSTRACA_FIELDS(stamp, entries)
};

struct Trailer {
  std::uint64_t directory_bytes = 0;
  std::uint64_t checksum = 0;
  OSTRACA_FIELDS(directory_bytes, checksum)
};

std::uint64_t Checksum(ByteView bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// Nullopt if the pack is damaged or in another format.
std::optional<Directory> ReadDirectory(const fs::path& path) {
  const FileDescriptor file(path, O_RDONLY);
  const off_t end = lseek(file.get(), 0, SEEK_END);
  const std::size_t trailer_bytes = ToBinary(Trailer()).size();
  if (std::cmp_less(end, kMagic.size() + trailer_bytes) ||
      AsText(ReadAt(file, path, 0, kMagic.size())) != kMagic)
    return std::nullopt;
  const std::uint64_t before = static_cast<std::uint64_t>(end) - trailer_bytes;
  const auto [size, checksum] =
      FromBinary<Trailer>(std::string(AsText(ReadAt(file, path, before, trailer_bytes))));
  if (size > before) return std::nullopt;
  const Bytes bytes = ReadAt(file, path, before - size, size);
  if (Checksum(bytes) != checksum) return std::nullopt;
  return FromBinary<Directory>(std::string(AsText(bytes)));
}

std::string PartialPrefix(const fs::path& pack) { return "." + pack.filename().string() + "."; }

fs::path MakePartialPath(const fs::path& pack) {
  MakeFolderDurably(fs::absolute(pack).parent_path(), Permissions::kByUmask);
  return fs::path(pack).replace_filename(PartialPrefix(pack) + RandomToken().substr(0, 16));
}

}  // namespace

Shard Shard::Parse(const std::string& text) {
  std::smatch parts;
  if (std::regex_match(text, parts, std::regex(R"((\d{1,9})/(\d{1,9}))"))) {
    const Shard shard{std::stoul(parts[1]), std::stoul(parts[2])};
    if (shard.index < shard.count && shard.count <= kMaxCount) return shard;
  }
  Fail(ErrorKind::kUsage,
       "give the shard as I/N, with I from 0 to N - 1 and N at most {}, not {:.40}", kMaxCount,
       text);
}

std::string Shard::PackName() const { return fmt::format("shard-{}-of-{}.pack", index, count); }

std::string PackKey(const Original& original, const ScanOptions& settings) {
  return Sha256(
      AsBytes(original.Fingerprint() + ToBinary(original.file.name) + ToBinary(settings)));
}

PackWriter::PackWriter(const fs::path& path, std::string stamp)
    : path_(path),
      partial_(MakePartialPath(path)),
      file_(partial_, O_WRONLY | O_CREAT | O_EXCL),
      stamp_(std::move(stamp)),
      size_(kMagic.size()) {
  WriteAll(file_, path_, AsBytes(kMagic));
}

PackWriter::~PackWriter() { unlink(partial_.c_str()); }

void PackWriter::Append(const PackedFeatures& packed) {
  WriteAll(file_, path_, packed.features);
  entries_.push_back({packed.key, size_, packed.features.size(), Checksum(packed.features)});
  size_ += packed.features.size();
}

void PackWriter::Finish() {
  const std::string directory = ToBinary(Directory{stamp_, entries_});
  WriteAll(file_, path_,
           AsBytes(directory + ToBinary(Trailer{directory.size(), Checksum(AsBytes(directory))})));
  // The same task may have ended elsewhere meanwhile, and have deleted this one's file.
  if (fsync(file_.get()) != 0 || rename(partial_.c_str(), path_.c_str()) != 0) {
    if (errno != ENOENT && errno != ESTALE) FailOnFile("write", path_);
    if (access(path_.c_str(), F_OK) != 0) FailOnFile("write", path_);
  }
  const fs::path folder = fs::absolute(path_).parent_path();
  SyncFolder(folder);
  for (const fs::path& other : fs::directory_iterator(folder)) {
    if (other.filename().string().starts_with(PartialPrefix(path_))) unlink(other.c_str());
  }
}

PackReader::PackReader(std::vector<fs::path> packs, std::string stamp, OnProblem on_problem)
    : packs_(std::move(packs)),
      stamp_(std::move(stamp)),
      on_problem_(std::move(on_problem)),
      reported_(packs_.size()) {
  for (std::size_t pack = 0; pack < packs_.size(); ++pack) {
    try {
      std::optional<Directory> directory = ReadDirectory(packs_[pack]);
      if (!directory) {
        ReportOnce(pack, "is damaged");
      } else if (directory->stamp != stamp_) {
        ReportOnce(pack, "is stale, since another version or other weights made it");
      } else {
        for (PackEntry& entry : directory->entries) {
          std::string key = std::exchange(entry.key, {});
          places_.emplace(std::move(key), Place{pack, entry});
        }
      }
    } catch (const Error& error) {
      on_problem_(error.what());
    }
  }
}

PackReader PackReader::OfFolder(const fs::path& folder, std::string stamp,
                                const OnProblem& on_problem) {
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (error)
    Fail(ErrorKind::kNotFound, "cannot read the packs in {}: {}", folder.string(), error.message());
  const std::regex name(R"(shard-(\d{1,5})-of-(\d{1,5}|100000)\.pack)");
  std::set<fs::path> packs;
  std::map<std::size_t, std::set<std::size_t>> indices_by_count;
  for (const fs::path& path : listing) {
    if (path.extension() != ".pack" || path.filename().string().starts_with('.')) continue;
    packs.insert(path);
    std::smatch parts;
    if (const std::string own = path.filename(); std::regex_match(own, parts, name))
      indices_by_count[std::stoul(parts[2])].insert(std::stoul(parts[1]));
  }
  if (packs.empty()) on_problem(fmt::format("every pack in {} is missing", folder.string()));
  // Beside a whole set, a few packs of another size are left over from a trial.
  if (std::ranges::any_of(indices_by_count,
                          [](const auto& it) { return it.second.size() == it.first; }))
    indices_by_count.clear();
  for (const auto& [count, indices] : indices_by_count) {
    for (Shard shard{0, count}; shard.index < count; ++shard.index) {
      if (!indices.contains(shard.index))
        on_problem(fmt::format("{} is missing", (folder / shard.PackName()).string()));
    }
  }
  return {{packs.begin(), packs.end()}, std::move(stamp), on_problem};
}

std::optional<PackedFeatures> PackReader::Find(const std::string& key) const {
  for (auto [place, last] = places_.equal_range(key); place != last; ++place) {
    const auto& [pack, entry] = place->second;
    try {
      const fs::path& path = packs_[pack];
      Bytes bytes = ReadAt({path, O_RDONLY}, path, entry.offset, entry.bytes);
      if (Checksum(bytes) == entry.checksum) return PackedFeatures{key, stamp_, std::move(bytes)};
      ReportOnce(pack, "is damaged");
    } catch (const Error&) {
      ReportOnce(pack, "can no longer be read");
    }
  }
  return std::nullopt;
}

void PackReader::ReportOnce(std::size_t pack, const std::string& problem) const {
  std::call_once(reported_[pack], on_problem_,
                 fmt::format("{} {}", packs_[pack].string(), problem));
}

}  // namespace ostraca

#include "io/bagit/reader.h"

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "io/bagit/digest.h"

namespace ostraca {
namespace {

// By path, and then by algorithm.
using Checksums = std::map<std::string, std::map<std::string, std::string>>;

Bytes ReadWhole(const BagContainer& container, const std::string& path, std::uint64_t max_bytes) {
  const std::uint64_t size = container.sizes.at(path);
  if (size > max_bytes)
    Fail(ErrorKind::kBadInput, "{:.200} is past the limit of {} MiB", path, max_bytes >> 20U);
  Bytes bytes;
  bytes.reserve(size);
  container.stream(path,
                   [&](ByteView piece) { bytes.insert(bytes.end(), piece.begin(), piece.end()); });
  return bytes;
}

std::string UnescapePath(std::string path) {
  for (std::size_t at = 0; (at = path.find('%', at)) != std::string::npos; ++at) {
    const std::string code = AsciiLower(path.substr(at, 3));
    if (code == "%25" || code == "%0a" || code == "%0d") path.replace(at, 3, UnescapeUri(code));
  }
  return NormalText(path.starts_with("./") ? path.substr(2) : path);
}

// Returns whether the bag has that manifest.
bool ReadManifest(const BagContainer& container, const std::string& kind,
                  const std::string& algorithm, Checksums& checksums) {
  const std::string name = fmt::format("{}-{}.txt", kind, algorithm);
  if (!container.sizes.contains(name)) return false;
  std::string text(AsText(ReadWhole(container, name, std::uint64_t{1} << 30U)));
  std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text);
  std::string path;
  for (std::string checksum; lines >> checksum && std::getline(lines >> std::ws, path);) {
    path = UnescapePath(path);
    RefuseEscape(path);
    if (path.starts_with("data/") != (kind == "manifest"))
      Fail(ErrorKind::kBadInput, "{} lists {:.200}, which does not belong there", name, path);
    if (!container.sizes.contains(path)) Fail(ErrorKind::kBadInput, "{:.200} is missing", path);
    if (checksums[path].try_emplace(algorithm, AsciiLower(checksum)).first->second !=
        AsciiLower(checksum))
      Fail(ErrorKind::kBadInput, "{} gives {:.200} two checksums", name, path);
  }
  return true;
}

// What a file manager leaves in a folder that somebody has looked at. It is never read.
bool IsLitter(const std::string& path) {
  const std::string name = AsciiLower(path.substr(path.rfind('/') + 1));
  return name == ".ds_store" || name == "thumbs.db" || name == "desktop.ini" ||
         name.starts_with("._");
}

Checksums ReadManifests(const BagContainer& container) {
  if (!container.sizes.contains("bagit.txt") ||
      !AsText(ReadWhole(container, "bagit.txt", 1U << 20U)).starts_with("BagIt-Version:"))
    Fail(ErrorKind::kBadInput, "is no bag, or was cut short: it has no sound bagit.txt");
  Checksums checksums;
  std::size_t manifests = 0;
  for (const char* algorithm : {"md5", "sha1", "sha256", "sha512"}) {
    manifests += ReadManifest(container, "manifest", algorithm, checksums) ? 1 : 0;
    ReadManifest(container, "tagmanifest", algorithm, checksums);
  }
  if (manifests == 0) Fail(ErrorKind::kBadInput, "has no manifest");
  for (const auto& [path, size] : container.sizes) {
    const auto listed = checksums.find(path);
    if (path.starts_with("data/") &&
        (listed == checksums.end() ? !IsLitter(path) : listed->second.size() != manifests))
      Fail(ErrorKind::kBadInput, "{:.200} is not in the manifest", path);
  }
  return checksums;
}

}  // namespace

BagReader::BagReader(BagContainer container, const TaskContext& task)
    : container_(std::move(container)) {
  const Checksums checksums = ReadManifests(container_);
  for (std::size_t done = 0; const auto& [path, expected] : checksums) {
    task.Report("validating", done++, checksums.size());
    std::map<std::string, Digest> digests{{"sha256", Digest("sha256")}};
    for (const auto& listed : expected) digests.try_emplace(listed.first, listed.first);
    container_.stream(path, [&](ByteView piece) {
      task.ThrowIfCancelled();
      for (auto& [algorithm, digest] : digests) digest.Add(piece);
    });
    for (auto& [algorithm, digest] : digests) {
      const std::string found = digest.Finish();
      if (expected.contains(algorithm) && expected.at(algorithm) != found)
        Fail(ErrorKind::kBadInput, "{:.200} is damaged: it does not have its checksum", path);
      if (algorithm == "sha256" && path.starts_with("data/")) sha256_[path] = found;
    }
  }
}

const std::string& BagReader::Sha256Of(const std::string& path) const {
  RefuseEscape(path);
  if (!Has(path)) Fail(ErrorKind::kBadInput, "{:.200} is not in the bag", path);
  return sha256_.at(path);
}

Bytes BagReader::Read(const std::string& path, std::uint64_t max_bytes) const {
  const std::string& expected = Sha256Of(path);
  Bytes bytes = ReadWhole(container_, path, max_bytes);
  if (Sha256(bytes) != expected) Fail(ErrorKind::kBadInput, "{:.200} has changed meanwhile", path);
  return bytes;
}

}  // namespace ostraca

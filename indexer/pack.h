#pragma once

// Packs: files of features that `extract` writes on any machine, for `add --extracted` to store.
// The format is in docs/cluster.md.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/fields.h"
#include "base/files.h"
#include "features/scan/extract.h"
#include "store/record.h"

namespace ostraca {

// One of `count` parts of a list of files, from 0.
struct Shard {
  static constexpr std::size_t kMaxCount = 100'000;

  std::size_t index = 0;
  std::size_t count = 1;

  // Parses "I/N". Throws kUsage.
  [[nodiscard]] static Shard Parse(const std::string& text);
  [[nodiscard]] std::string PackName() const;
};

// A digest of all that a file's features depend on, other than the program and the weights.
[[nodiscard]] std::string PackKey(const Original& original, const ScanOptions& settings);

// The features of one file, as they travel from a pack to the archive's writer.
struct PackedFeatures {
  std::string key;
  std::string stamp;  // Of a sherd, which has every artefact.
  Bytes features;     // ToBinary of a vector of Features.
  OSTRACA_FIELDS(key, stamp, features)
};

struct PackEntry {
  std::string key;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
  OSTRACA_FIELDS(key, offset, bytes, checksum)
};

// Writes under a name of its own, so that tasks which are killed, or run twice at once, leave
// either no pack or a whole one.
class PackWriter {
 public:
  PackWriter(const std::filesystem::path& path, std::string stamp);
  PackWriter(const PackWriter&) = delete;
  PackWriter& operator=(const PackWriter&) = delete;
  ~PackWriter();

  void Append(const PackedFeatures& packed);
  // Puts the pack in its place, and deletes what killed tasks have left of it.
  void Finish();

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;
  FileDescriptor file_;
  std::string stamp_;
  std::vector<PackEntry> entries_;
  std::uint64_t size_ = 0;
};

// The packs of a folder that are whole, and were made with this stamp. Only their directories are
// kept in memory. Safe to use from several threads.
class PackReader {
 public:
  // Called once for each pack that is missing, damaged or stale, with a sentence that names it.
  using OnProblem = std::function<void(const std::string&)>;

  PackReader(std::vector<std::filesystem::path> packs, std::string stamp, OnProblem on_problem);
  // All the packs of a folder. Throws kNotFound if it is no folder.
  [[nodiscard]] static PackReader OfFolder(const std::filesystem::path& folder, std::string stamp,
                                           const OnProblem& on_problem);

  [[nodiscard]] std::optional<PackedFeatures> Find(const std::string& key) const;

 private:
  struct Place {
    std::size_t pack;
    PackEntry entry;  // Without its key.
  };

  void ReportOnce(std::size_t pack, const std::string& problem) const;

  std::vector<std::filesystem::path> packs_;
  std::string stamp_;
  OnProblem on_problem_;
  std::unordered_multimap<std::string, Place> places_;
  mutable std::vector<std::once_flag> reported_;
};

}  // namespace ostraca

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/files.h"
#include "base/int8_gemm.h"
#include "store/index/index_spec.h"

namespace ostraca {

// Some vectors of one list. It points into a shard, or into the buffer that it was read to.
struct ListView {
  std::span<const VectorId> ids;
  PackedCodes panels;
};

// The vectors of some extractions, list by list. It never changes. Of a file only the table of its
// lists is kept in memory, and each list is read and checked as it is needed, so an index may be
// far larger than memory. Safe to use from several threads.
class Shard {
 public:
  using Buffer = std::vector<std::uint64_t>;

  // None if it is gone, or its table is damaged. It can still be read once the file is deleted.
  [[nodiscard]] static std::optional<Shard> Open(const std::filesystem::path& file);
  // Throws kStorage if these are no shard's bytes.
  explicit Shard(Bytes stored);

  [[nodiscard]] std::size_t Lists() const { return table_.size(); }

  // None if the list is damaged.
  [[nodiscard]] std::optional<ListView> Read(std::size_t list, Buffer& buffer) const;

  // How many vectors it holds of each extraction, in the lists that are sound.
  [[nodiscard]] std::map<std::uint64_t, std::size_t> CountsById() const;

 private:
  struct Entry {
    std::uint64_t offset;
    std::uint64_t count;
    std::uint64_t checksum;
  };

  Shard() = default;
  [[nodiscard]] bool ReadAt(std::uint64_t offset, void* to, std::size_t bytes) const;
  [[nodiscard]] bool ReadTable(std::uint64_t file_bytes);

  std::shared_ptr<const FileDescriptor> file_;  // Either this, or all of its bytes.
  Bytes bytes_;
  int dimensions_ = 0;
  std::vector<Entry> table_;
};

class ShardWriter {
 public:
  ShardWriter(int dimensions, std::size_t lists) : dimensions_(dimensions), lists_(lists) {}

  void Add(std::size_t list, VectorId id, const std::int8_t* vector);
  // Those that are wanted of a shard with the same lists. False, with none added, if it is damaged.
  [[nodiscard]] bool AddFrom(const Shard& shard, const SerialFilter& is_wanted);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Bytes Finish() &&;

 private:
  struct List {
    std::vector<VectorId> ids;
    std::vector<std::int8_t> vectors;
  };

  int dimensions_;
  std::vector<List> lists_;
};

}  // namespace ostraca

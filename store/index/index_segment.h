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

// One segment's part of an inverted list. It points into the segment, or into the read buffer.
struct ListView {
  std::span<const VectorId> ids;
  PackedCodes panels;
};

// An immutable part of an index: the inverted lists of a range of extractions. Only a file's list
// directory is kept in memory. Each list is read and checksummed on demand, so an index may be far
// larger than memory. Safe to use from several threads.
class IndexSegment {
 public:
  using Buffer = std::vector<std::uint64_t>;

  // Nullopt if the file is missing or its directory is damaged. It stays readable once deleted.
  [[nodiscard]] static std::optional<IndexSegment> Open(const std::filesystem::path& file);
  // Throws kStorage if the bytes are not a valid segment.
  explicit IndexSegment(Bytes stored);

  [[nodiscard]] std::size_t NumLists() const { return directory_.size(); }

  // Nullopt if the list is damaged.
  [[nodiscard]] std::optional<ListView> Read(std::size_t list, Buffer& buffer) const;

  // The number of vectors for each serial, in the undamaged lists.
  [[nodiscard]] std::map<std::uint64_t, std::size_t> CountsBySerial() const;

 private:
  struct Entry {
    std::uint64_t offset;
    std::uint64_t count;
    std::uint64_t checksum;
    bool is_narrow;  // Its numbers take six bits each.
  };

  IndexSegment() = default;
  [[nodiscard]] bool ReadAt(std::uint64_t offset, void* to, std::size_t bytes) const;
  [[nodiscard]] bool ReadDirectory(std::uint64_t file_bytes);

  std::shared_ptr<const FileDescriptor> file_;  // Null if the segment is in `bytes_`.
  Bytes bytes_;
  int dimensions_ = 0;
  std::vector<Entry> directory_;
};

class SegmentWriter {
 public:
  SegmentWriter(int dimensions, std::size_t lists) : dimensions_(dimensions), lists_(lists) {}

  void Add(std::size_t list, VectorId id, const std::int8_t* vector);
  // Copies the wanted vectors. False, with none added, if it is damaged or has other lists.
  [[nodiscard]] bool AddFrom(const IndexSegment& segment, const SerialFilter& is_wanted);

  [[nodiscard]] std::size_t size() const;
  // A segment for memory keeps whole bytes, so that it is read in place.
  [[nodiscard]] Bytes Finish(bool is_for_memory = false) &&;

 private:
  struct List {
    std::vector<VectorId> ids;
    std::vector<std::int8_t> vectors;
  };

  int dimensions_;
  std::vector<List> lists_;
};

}  // namespace ostraca

// The format is in docs/archive-format.md.

#include "store/index/index_segment.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/error.h"

namespace ostraca {
namespace {

static_assert(std::endian::native == std::endian::little, "words are stored in native order");

constexpr std::size_t kWord = sizeof(std::uint64_t);
constexpr std::uint64_t kMaxDimensions = 4096;

// This bit of a list's count says that its numbers take six bits each.
constexpr std::uint64_t kIsNarrow = std::uint64_t{1} << 63U;

std::size_t CountNumbers(std::size_t count, int dimensions) {
  return static_cast<std::size_t>(PackedCodes::RowsFor(count)) * PackedCodes::kWidth *
         static_cast<std::size_t>(dimensions);
}

std::size_t ListBytes(std::size_t count, int dimensions, bool is_narrow = false) {
  return count * kWord + CountNumbers(count, dimensions) / 4 * (is_narrow ? 3 : 4);
}

// Whether they all fit in six bits, and would then fill whole words.
bool CanNarrow(std::span<const std::int8_t> numbers) {
  return numbers.size() % (4 * kWord) == 0 &&
         std::ranges::all_of(numbers, [](std::int8_t it) { return it >= -32 && it < 32; });
}

// The first three quarters move to the high bits of their bytes, whose low bits take the fourth.
void Narrow(std::int8_t* numbers, std::size_t quarter) {
  for (std::size_t part = 0; part < 3; ++part) {
    for (std::size_t i = 0; i < quarter; ++i) {
      std::int8_t& number = numbers[part * quarter + i];
      number = static_cast<std::int8_t>(4 * number | (numbers[3 * quarter + i] >> 2 * part & 3));
    }
  }
}

void Widen(std::int8_t* numbers, std::size_t quarter) {
#pragma omp simd
  for (std::size_t i = 0; i < quarter; ++i) {
    const std::int8_t first = numbers[i];
    const std::int8_t second = numbers[quarter + i];
    const std::int8_t third = numbers[2 * quarter + i];
    const auto fourth =
        static_cast<std::int8_t>((first & 3) << 2 | (second & 3) << 4 | (third & 3) << 6);
    numbers[i] = static_cast<std::int8_t>(first >> 2);
    numbers[quarter + i] = static_cast<std::int8_t>(second >> 2);
    numbers[2 * quarter + i] = static_cast<std::int8_t>(third >> 2);
    numbers[3 * quarter + i] = static_cast<std::int8_t>(fourth >> 2);
  }
}

}  // namespace

std::optional<IndexSegment> IndexSegment::Open(const std::filesystem::path& file) {
  IndexSegment segment;
  try {
    segment.file_ = std::make_shared<FileDescriptor>(file, O_RDONLY);
  } catch (const Error&) {
    // Checking before opening would race with a writer that deletes it.
    if (std::filesystem::exists(file)) throw;
    return std::nullopt;
  }
  struct stat status{};
  if (fstat(segment.file_->get(), &status) != 0) FailOnFile("measure", file);
  if (!segment.ReadDirectory(static_cast<std::uint64_t>(status.st_size))) return std::nullopt;
  return segment;
}

IndexSegment::IndexSegment(Bytes stored) : bytes_(std::move(stored)) {
  if (!ReadDirectory(bytes_.size())) Fail(ErrorKind::kStorage, "a part of the index is damaged");
}

bool IndexSegment::ReadAt(std::uint64_t offset, void* to, std::size_t bytes) const {
  if (file_)
    return std::cmp_equal(pread(file_->get(), to, bytes, static_cast<off_t>(offset)), bytes);
  if (offset + bytes > bytes_.size()) return false;
  std::memcpy(to, &bytes_[offset], bytes);
  return true;
}

bool IndexSegment::ReadDirectory(std::uint64_t file_bytes) {
  std::array<std::uint64_t, 2> head{};
  if (!ReadAt(0, head.data(), sizeof(head))) return false;
  const auto [dimensions, lists] = head;
  if (dimensions > kMaxDimensions || lists > file_bytes / (2 * kWord)) return false;
  std::vector<std::uint64_t> words(3 + 2 * lists);
  if (!ReadAt(0, words.data(), words.size() * kWord) ||
      words.back() != XXH3_64bits(words.data(), (words.size() - 1) * kWord))
    return false;
  dimensions_ = static_cast<int>(dimensions);
  std::uint64_t offset = words.size() * kWord;
  directory_.reserve(lists);
  for (std::size_t list = 0; list < lists; ++list) {
    const std::uint64_t count = words[2 + 2 * list];
    const Entry& entry = directory_.emplace_back(
        Entry{offset, count & ~kIsNarrow, words[3 + 2 * list], count >= kIsNarrow});
    offset += ListBytes(entry.count, dimensions_, entry.is_narrow);
  }
  return offset == file_bytes;
}

std::optional<ListView> IndexSegment::Read(std::size_t list, Buffer& buffer) const {
  const auto [offset, count, checksum, is_narrow] = directory_.at(list);
  if (count == 0) return ListView();
  const void* start = nullptr;
  if (file_ || is_narrow) {
    const std::size_t bytes = ListBytes(count, dimensions_, is_narrow);
    buffer.resize(std::max(buffer.size(), ListBytes(count, dimensions_) / kWord));
    if (!ReadAt(offset, buffer.data(), bytes) || XXH3_64bits(buffer.data(), bytes) != checksum)
      return std::nullopt;
    if (is_narrow)
      Widen(reinterpret_cast<std::int8_t*>(&buffer[count]), CountNumbers(count, dimensions_) / 4);
    start = buffer.data();
  } else {
    start = &bytes_[offset];
  }
  const std::span ids(static_cast<const VectorId*>(start), count);
  // cv::Mat cannot wrap const data.
  auto* const vectors =
      const_cast<std::int8_t*>(static_cast<const std::int8_t*>(start)) + count * kWord;
  return ListView{ids,
                  {Codes(PackedCodes::RowsFor(count), PackedCodes::kWidth * dimensions_, vectors)}};
}

std::map<std::uint64_t, std::size_t> IndexSegment::CountsBySerial() const {
  std::map<std::uint64_t, std::size_t> counts;
  Buffer buffer;
  for (std::size_t list = 0; list < NumLists(); ++list) {
    const std::span ids = Read(list, buffer).value_or(ListView()).ids;
    for (const VectorId id : ids) ++counts[SerialOf(id)];
  }
  return counts;
}

void SegmentWriter::Add(std::size_t list, VectorId id, const std::int8_t* vector) {
  List& to = lists_.at(list);
  to.ids.push_back(id);
  to.vectors.insert(to.vectors.end(), vector, vector + dimensions_);
}

bool SegmentWriter::AddFrom(const IndexSegment& segment, const SerialFilter& is_wanted) {
  if (segment.NumLists() != lists_.size()) return false;
  IndexSegment::Buffer buffer;
  std::vector<std::int8_t> vector(static_cast<std::size_t>(dimensions_));
  std::vector<std::size_t> counts_before;
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    const std::optional<ListView> view = segment.Read(list, buffer);
    if (!view) {
      for (std::size_t done = 0; done < list; ++done) {
        lists_[done].ids.resize(counts_before[done]);
        lists_[done].vectors.resize(counts_before[done] * vector.size());
      }
      return false;
    }
    counts_before.push_back(lists_[list].ids.size());
    const auto& [ids, panels] = *view;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (!is_wanted(SerialOf(ids[i]))) continue;
      panels.Get(i, vector.data());
      Add(list, ids[i], vector.data());
    }
  }
  return true;
}

std::size_t SegmentWriter::size() const {
  std::size_t count = 0;
  for (const List& list : lists_) count += list.ids.size();
  return count;
}

Bytes SegmentWriter::Finish(bool is_for_memory) && {
  std::vector<std::uint64_t> directory{static_cast<std::uint64_t>(dimensions_), lists_.size()};
  const std::size_t directory_bytes = (3 + 2 * lists_.size()) * kWord;
  std::size_t total = directory_bytes;
  for (const List& list : lists_) total += ListBytes(list.ids.size(), dimensions_);
  Bytes stored;
  stored.reserve(total);
  stored.resize(directory_bytes);
  const auto append = [&](const void* from, std::size_t bytes) {
    stored.insert(stored.end(), static_cast<const std::uint8_t*>(from),
                  static_cast<const std::uint8_t*>(from) + bytes);
  };
  for (List& kept : lists_) {
    List list = std::move(kept);
    const std::size_t start = stored.size();
    bool is_narrow = false;
    if (!list.ids.empty()) {
      PackedCodes panels = PackedCodes::Of(
          Codes(static_cast<int>(list.ids.size()), dimensions_, list.vectors.data()));
      append(list.ids.data(), list.ids.size() * kWord);
      const std::size_t quarter = panels.bytes.total() / 4;
      is_narrow = !is_for_memory && CanNarrow({panels.bytes[0], 4 * quarter});
      if (is_narrow) Narrow(panels.bytes[0], quarter);
      append(panels.bytes.data, quarter * (is_narrow ? 3 : 4));
    }
    directory.insert(directory.end(), {list.ids.size() | (is_narrow ? kIsNarrow : 0),
                                       XXH3_64bits(stored.data() + start, stored.size() - start)});
  }
  directory.push_back(XXH3_64bits(directory.data(), directory.size() * kWord));
  std::memcpy(stored.data(), directory.data(), directory_bytes);
  return stored;
}

}  // namespace ostraca

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ostraca {

// A set of extractions' serials, with a bit for each up to the greatest.
class SerialSet {
 public:
  [[nodiscard]] bool Contains(std::uint64_t serial) const {
    return serial / 8 < bytes_.size() && (bytes_[serial / 8] >> serial % 8 & 1) != 0;
  }
  // So that `std::cref` of a set is a SerialFilter.
  bool operator()(std::uint64_t serial) const { return Contains(serial); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  // The least, in ascending order.
  [[nodiscard]] std::vector<std::uint64_t> List(std::size_t max_count = SIZE_MAX) const;

  void Insert(std::uint64_t serial);
  // The lowest bit of the first byte is for the serial `first`, which must be a multiple of 8.
  void InsertBits(std::uint64_t first, std::span<const std::uint8_t> bits);
  void Erase(std::uint64_t serial);
  void EraseThrough(std::uint64_t last);
  void KeepOnly(const SerialSet& others);

 private:
  std::vector<std::uint8_t> bytes_;
  std::size_t size_ = 0;
};

}  // namespace ostraca

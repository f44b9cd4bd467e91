#include "store/serial_set.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace ostraca {
namespace {

std::size_t CountBits(unsigned bits) { return static_cast<std::size_t>(std::popcount(bits)); }

}  // namespace

std::vector<std::uint64_t> SerialSet::List(std::size_t max_count) const {
  std::vector<std::uint64_t> serials;
  for (std::size_t i = 0; i < bytes_.size() && serials.size() < max_count; ++i) {
    for (unsigned bits = bytes_[i]; bits != 0 && serials.size() < max_count; bits &= bits - 1)
      serials.push_back(8 * i + static_cast<std::size_t>(std::countr_zero(bits)));
  }
  return serials;
}

void SerialSet::Insert(std::uint64_t serial) {
  InsertBits(serial / 8 * 8, std::array{static_cast<std::uint8_t>(1U << serial % 8)});
}

void SerialSet::InsertBits(std::uint64_t first, std::span<const std::uint8_t> bits) {
  bytes_.resize(std::max(bytes_.size(), first / 8 + bits.size()));
  for (std::size_t i = first / 8; const std::uint8_t byte : bits) {
    size_ += CountBits(byte & ~unsigned{bytes_[i]});
    bytes_[i++] |= byte;
  }
}

void SerialSet::Erase(std::uint64_t serial) {
  if (!Contains(serial)) return;
  bytes_[serial / 8] ^= static_cast<std::uint8_t>(1U << serial % 8);
  --size_;
}

void SerialSet::EraseThrough(std::uint64_t last) {
  for (std::size_t i = 0; i < std::min(last / 8, bytes_.size()); ++i)
    size_ -= CountBits(std::exchange(bytes_[i], 0));
  for (std::uint64_t bit = 0; bit <= last % 8; ++bit) Erase(last - bit);
}

void SerialSet::KeepOnly(const SerialSet& others) {
  bytes_.resize(std::min(bytes_.size(), others.bytes_.size()));
  size_ = 0;
  for (std::size_t i = 0; i < bytes_.size(); ++i)
    size_ += static_cast<std::size_t>(std::popcount(bytes_[i] &= others.bytes_[i]));
}

}  // namespace ostraca

#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "base/bytes.h"
#include "base/error.h"

namespace ostraca {

// Thrown by a cursor that runs out of file. Readers catch it to say where that was.
struct EndOfFile : Error {
  EndOfFile() : Error(ErrorKind::kBadInput, "is cut short; copy or export it again") {}
};

// Reads numbers of either byte order, and never past the end.
class BinaryCursor {
 public:
  BinaryCursor(ByteView bytes, std::endian order) : rest_(bytes), order_(order) {}

  template <class Number>
  Number Read() {
    std::array<std::uint8_t, sizeof(Number)> raw{};
    std::ranges::copy(Take(raw.size()), raw.begin());
    if (order_ != std::endian::native) std::ranges::reverse(raw);
    return std::bit_cast<Number>(raw);
  }

  ByteView Take(std::size_t size) {
    if (size > rest_.size()) throw EndOfFile();
    const ByteView taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  [[nodiscard]] ByteView rest() const { return rest_; }

 private:
  ByteView rest_;
  std::endian order_;
};

}  // namespace ostraca

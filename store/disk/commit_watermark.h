#pragma once

// RocksDB takes a log whose last lengths are damaged for one that a crash cut short, and drops its
// end in silence. The receipt is a note beside it of how far commits have been acknowledged. It is
// written after each and never synced, so it may be behind the database but is never ahead.

#include <cstdint>
#include <filesystem>

namespace ostraca {

[[nodiscard]] std::filesystem::path WatermarkPath(const std::filesystem::path& database);

// Zero if it is absent or unreadable.
[[nodiscard]] std::uint64_t ReadWatermark(const std::filesystem::path& database);

// A failure leaves it behind, which does no harm.
void WriteWatermark(const std::filesystem::path& database, std::uint64_t sequence);

}  // namespace ostraca

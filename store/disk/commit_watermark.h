#pragma once

// RocksDB mistakes a write-ahead log with a damaged record length near its end for a torn write,
// and silently drops the rest. The watermark is a file beside it with the last acknowledged
// sequence number. It is written after each commit and never synced, so it may lag but is never
// ahead.

#include <cstdint>
#include <filesystem>

namespace ostraca {

[[nodiscard]] std::filesystem::path WatermarkPath(const std::filesystem::path& database);

// Zero if it is absent or unreadable.
[[nodiscard]] std::uint64_t ReadWatermark(const std::filesystem::path& database);

// Failures are ignored, since a watermark that lags does no harm.
void WriteWatermark(const std::filesystem::path& database, std::uint64_t sequence);

}  // namespace ostraca

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace ostraca {

// A content-addressed store of immutable files, named by SHA-256. One thread writes at a time.
class FileStore {
 public:
  FileStore(std::filesystem::path folder, std::filesystem::path scratch);

  // Atomic and durable. An existing copy is replaced only if damaged, and then it returns true.
  bool Put(const std::string& sha256, ByteView bytes) const;

  // Nullopt if the file is missing or no longer matches its name.
  [[nodiscard]] std::optional<Bytes> Get(const std::string& sha256) const;

  // Whether it is there at its full size, without reading it.
  [[nodiscard]] bool Has(const std::string& sha256, std::uint64_t bytes) const;

  void Remove(const std::string& sha256) const;

  [[nodiscard]] std::vector<std::string> List() const;
  [[nodiscard]] std::filesystem::path PathOf(const std::string& sha256) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path scratch_;
};

}  // namespace ostraca

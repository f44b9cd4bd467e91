#pragma once

#include <filesystem>
#include <string_view>

#include "store/disk/folder.h"
#include "tests/support/client.h"
#include "tests/support/process.h"

namespace ostraca {

// `ostraca serve` on an archive, for the lifetime of this object.
class Served {
 public:
  explicit Served(const std::filesystem::path& root);
  Served(const Served&) = delete;
  Served& operator=(const Served&) = delete;
  ~Served();

  Json Call(std::string_view operation, const Json& request) const;

  [[nodiscard]] double ResidentMib() const;
  // The sum of the peak resident memory of the daemon and of its current workers.
  [[nodiscard]] double PeakMib() const;

  HttpClient client;

 private:
  ArchiveFolder folder_;
  Program daemon_;
};

}  // namespace ostraca

#pragma once

#include "base/task_context.h"
#include "io/bagit/container.h"

namespace ostraca {

// A bag that is complete and valid, as RFC 8493 defines those. Nothing is ever fetched.
class BagReader {
 public:
  // Reads every file, and holds it to each manifest. Throws kBadInput, naming the first fault.
  BagReader(BagContainer container, const TaskContext& task);

  // Paths are below the bag's folder, and only those of the payload are known.
  [[nodiscard]] bool Has(const std::string& path) const { return sha256_.contains(path); }
  [[nodiscard]] const std::string& Sha256Of(const std::string& path) const;
  // Throws kBadInput if it is larger, or has changed since it was validated.
  [[nodiscard]] Bytes Read(const std::string& path, std::uint64_t max_bytes) const;

 private:
  BagContainer container_;
  std::map<std::string, std::string> sha256_;
};

}  // namespace ostraca

#pragma once

#include <map>
#include <set>

#include "io/bagit/writer.h"
#include "service/bag/tables.h"

namespace ostraca {

// Gives each original a folder of its own in a bag, where it has its own name, and its companions
// lie where it looks for them.
class OriginalsLayout {
 public:
  explicit OriginalsLayout(const Archive& archive) : archive_(archive) {}

  // The rows of the original and of those companions. The sherds of a tray get the same paths.
  [[nodiscard]] std::vector<BagFile> Place(const Record& record,
                                           const std::vector<StoredFile>& companions);

  [[nodiscard]] const std::vector<BagEntry>& entries() const { return entries_; }

 private:
  // That path or, if it is taken in any case of letters, one with a number.
  std::string Claim(const std::string& wanted);

  const Archive& archive_;
  std::map<std::string, std::vector<BagFile>> placed_;
  std::set<std::string> claimed_;
  std::vector<BagEntry> entries_;
};

}  // namespace ostraca

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "base/json.h"
#include "service/service.h"

namespace ostraca {

// A command's way to the operations: through the daemon if one holds the archive, and else by
// opening the archive itself.
class Client {
 public:
  // A daemon has options of its own.
  Client(std::filesystem::path root, TaskContext job, ServiceOptions options = {})
      : root_(std::move(root)), job_(std::move(job)), options_(std::move(options)) {}

  // See service/operations.cc for their names.
  Json Call(std::string_view operation, Json request = Json::object());

  // Null if a daemon holds the archive, or takes it while this waits for another writer.
  Service* Open(Archive::Access access);

 private:
  std::filesystem::path root_;
  TaskContext job_;
  ServiceOptions options_;
  std::optional<Service> service_;
  Archive::Access access_ = Archive::Access::kRead;
  std::unique_ptr<FileDescriptor> daemon_;
};

}  // namespace ostraca

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include "base/json.h"
#include "service/context.h"

namespace ostraca {

// Calls operations: through the daemon if one holds the archive, and otherwise in this process.
class Client {
 public:
  // `options` do not apply to a daemon, which has its own.
  Client(std::filesystem::path root, TaskContext task, ServiceOptions options = {})
      : root_(std::move(root)), task_(std::move(task)), options_(std::move(options)) {}

  template <class Request, class Result>
  Result Call(OperationId<Request, Result> operation,
              const std::type_identity_t<Request>& request = {}) {
    return CallByName(operation.name, request).template get<Result>();
  }

  // Null if a daemon holds the archive, or takes it while this waits for another writer.
  Context* Open(Archive::Access access);

 private:
  Json CallByName(std::string_view operation, Json request);

  std::filesystem::path root_;
  TaskContext task_;
  ServiceOptions options_;
  std::optional<Context> context_;
  Archive::Access access_ = Archive::Access::kRead;
  std::unique_ptr<FileDescriptor> daemon_;
};

}  // namespace ostraca

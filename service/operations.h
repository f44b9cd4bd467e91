#pragma once

// Every operation by name, from JSON to JSON: what the command line and HTTP both go through.

#include <functional>

#include "base/json.h"
#include "service/context.h"

namespace ostraca {

struct Operation {
  enum class Work {
    kLookup,  // Reads a snapshot, briefly.
    kView,    // Reads a snapshot, and draws or exports what is stored.
    kSearch,  // Reads a snapshot, and keeps cores busy.
    kChange,  // Needs the writer.
  };

  std::string_view name;
  Role role;
  Work work;
  std::function<const Json&()> request_schema;  // Built on first use.
  std::function<Json()> result_schema;
  std::function<Json(Context&, const Json&)> run;

  [[nodiscard]] Archive::Access Access() const {
    return work == Work::kChange ? Archive::Access::kWrite : Archive::Access::kRead;
  }
};

// Throws kNotFound.
[[nodiscard]] const Operation& OperationNamed(std::string_view name);

// Refuses a caller whose role is too low.
void Authorise(const Operation& operation, const Caller& caller);

// Runs it on the archive that `host` has open. A read-only operation is restarted if something is
// held or removed meanwhile, so that its answer cannot show that.
[[nodiscard]] Json Perform(const Context& host, const Operation& operation, const Caller& caller,
                           const TaskContext& task, const Json& request);

}  // namespace ostraca

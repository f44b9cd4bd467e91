#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"
#include "tests/support/scratch.h"

namespace ostraca {

struct Finished {
  int status = 0;  // Minus the signal, if one ended it.
  std::string out;
  std::string err;

  [[nodiscard]] Json Parsed() const;
};

[[nodiscard]] std::filesystem::path BuiltProgram();

// This process's `PATH=...`, for the environment of another.
[[nodiscard]] std::string SearchPath();

// The built program, running in `folder`. `environment` is all of its environment. A `launcher` is
// a command that ends in the program's path, such as one that sets a limit first.
class Program {
 public:
  Program(const std::filesystem::path& folder, std::vector<std::string> words,
          std::vector<std::string> environment = {}, const std::vector<std::string>& launcher = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();  // Kills it, if it has not been waited for.

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string ErrSoFar() const;
  [[nodiscard]] std::string OutSoFar() const;
  void Signal(int signal) const;
  [[nodiscard]] std::vector<pid_t> Children() const;
  Finished Wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

// The peak memory of the built program, or of any of its workers. GNU time measures it, because a
// direct child would inherit this process's peak.
class PeakMemory {
 public:
  [[nodiscard]] std::vector<std::string> Launcher() const;
  [[nodiscard]] double Mib() const;  // Of the last run.

 private:
  Scratch report_;
};

}  // namespace ostraca

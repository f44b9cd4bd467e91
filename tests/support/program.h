#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "tests/support/scratch.h"

namespace ostraca {

struct Finished {
  int status = 0;  // Minus the signal, if one ended it.
  std::string out;
  std::string err;
  long peak_mib = 0;  // Of the program or of any of its workers.

  [[nodiscard]] Json Parsed() const { return Json::parse(out); }
};

[[nodiscard]] std::filesystem::path BuiltProgram();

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

// A folder with an empty archive in it, in which commands are run on that archive.
class CliFixture : public Scratch {
 public:
  CliFixture();

  [[nodiscard]] Program Start(const std::vector<std::string>& words,
                              std::vector<std::string> environment = {}) const;
  Finished Run(const std::vector<std::string>& words) const { return Start(words).Wait(); }
  // Runs with --json, and requires success.
  Json Ask(std::vector<std::string> words) const;
  // Runs a shell script in the folder, with the tests' own PATH.
  Finished Shell(const std::string& script) const;
  // The whole of a file in the folder.
  [[nodiscard]] std::string Read(const std::filesystem::path& name) const;

  std::vector<std::string> launcher;  // See Program.
};

// With designs/d0.png to d2.png and their sherds scans/s0.ply to s2.ply, all of them added.
struct PopulatedFixture : CliFixture {
  PopulatedFixture();
};

// A copy of one that is stocked once for the process, with a small relief `r0` too.
struct CachedFixture : CliFixture {
  CachedFixture();
};

// Waits up to a minute for it to be true.
[[nodiscard]] bool Eventually(const std::function<bool()>& is_so);

// A member of each of a list's objects.
using Texts = std::vector<std::string>;
[[nodiscard]] Texts Each(const Json& list, const char* member);

}  // namespace ostraca

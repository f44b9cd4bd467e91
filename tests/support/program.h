#pragma once

#include <sys/types.h>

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

// The built program, running in `folder`. `environment` is all of its environment.
class Program {
 public:
  Program(const std::filesystem::path& folder, std::vector<std::string> words,
          std::vector<std::string> environment = {});

  [[nodiscard]] std::string OutSoFar() const;
  void Signal(int signal) const;
  Finished Wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

// A folder with an empty archive in it, in which commands are run on that archive.
class Desk : public Scratch {
 public:
  Desk();

  [[nodiscard]] Program Start(const std::vector<std::string>& words) const;
  Finished Run(const std::vector<std::string>& words) const { return Start(words).Wait(); }
  // Runs with --json, and requires success.
  Json Ask(std::vector<std::string> words) const;
};

// With designs/d0.png to d2.png and their sherds scans/s0.ply to s2.ply, all of them added.
struct Stocked : Desk {
  Stocked();
};

}  // namespace ostraca

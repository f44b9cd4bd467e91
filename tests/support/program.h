#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace ostraca {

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

// Waits up to a minute for it to be true, or ten under AddressSanitizer.
[[nodiscard]] bool Eventually(const std::function<bool()>& is_so);

// A member of each of a list's objects.
using Texts = std::vector<std::string>;
[[nodiscard]] Texts Each(const Json& list, const char* member);

}  // namespace ostraca

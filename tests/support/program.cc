#include "tests/support/program.h"

#include <doctest/doctest.h>

#include <thread>

#include "base/files.h"
#include "tests/support/samples.h"

namespace ostraca {

CliFixture::CliFixture() { REQUIRE(Run({"init", "archive"}).status == 0); }

Program CliFixture::Start(const std::vector<std::string>& words,
                          std::vector<std::string> environment) const {
  environment.emplace_back("OSTRACA_ARCHIVE=archive");
  return {path(), words, environment, launcher};
}

Json CliFixture::Ask(std::vector<std::string> words) const {
  words.emplace_back("--json");
  const Finished finished = Run(words);
  REQUIRE_MESSAGE(finished.status == 0, finished.err);
  return finished.Parsed();
}

Finished CliFixture::Shell(const std::string& script) const {
  return Program(path(), {}, {SearchPath(), "LANG=C.UTF-8"}, {"/bin/sh", "-ec", script}).Wait();
}

std::string CliFixture::Read(const std::filesystem::path& name) const {
  return std::string(AsText(ReadFile(*this / name)));
}

PopulatedFixture::PopulatedFixture() {
  for (std::uint64_t i = 0; i < 3; ++i) {
    Write("designs/" + DesignFile(i).name, DesignFile(i).bytes);
    Write("scans/" + SherdFile(i).name, SherdFile(i).bytes);
  }
  Ask({"design", "add", "designs", "--mm-per-px", "0,25"});
  Ask({"add", "scans"});
}

CachedFixture::CachedFixture() {
  static const struct Model : PopulatedFixture {
    Model() { Ask({"add", Write("r0.ply", SmallRelief(0).bytes), "--kind", "relief"}); }
  } kModel;
  std::filesystem::remove_all(*this / "archive");
  std::filesystem::copy(kModel.path(), path(), std::filesystem::copy_options::recursive);
  for (const auto& file : std::filesystem::recursive_directory_iterator(path()))
    last_write_time(file, file.last_write_time() - std::chrono::hours(1));
}

bool Eventually(const std::function<bool()>& is_so) {
#ifdef __SANITIZE_ADDRESS__
  constexpr std::chrono::minutes kPatience(10);  // Everything is about ten times as slow.
#else
  constexpr std::chrono::minutes kPatience(1);
#endif
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (; std::chrono::steady_clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (is_so()) return true;
  }
  return false;
}

Texts Each(const Json& list, const char* member) {
  Texts texts;
  for (const Json& item : list) texts.push_back(item.at(member));
  return texts;
}

}  // namespace ostraca

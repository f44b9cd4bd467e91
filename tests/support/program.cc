#include "tests/support/program.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <utility>

#include "base/files.h"
#include "base/installation.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::filesystem::path BuiltProgram() { return WorkerProgram().replace_filename("ostraca"); }

Program::Program(const std::filesystem::path& folder, std::vector<std::string> words,
                 std::vector<std::string> environment, const std::vector<std::string>& launcher) {
  if (launcher.empty()) words.insert(words.begin(), BuiltProgram());
  words.insert(words.begin(), launcher.begin(), launcher.end());
  if (const char* options = std::getenv("TSAN_OPTIONS"))
    environment.push_back(std::string("TSAN_OPTIONS=") + options);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, 1, (streams_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, 2, (streams_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int error = posix_spawnp(&id_, words[0].c_str(), &actions, nullptr, Pointers(words).data(),
                                 Pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(error == 0);
}

Program::~Program() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Program::ErrSoFar() const { return std::string(AsText(ReadFile(streams_ / "err"))); }

std::string Program::OutSoFar() const { return std::string(AsText(ReadFile(streams_ / "out"))); }

void Program::Signal(int signal) const { kill(id_, signal); }

std::vector<pid_t> Program::Children() const {
  std::vector<pid_t> children;
  for (const std::filesystem::path& process : std::filesystem::directory_iterator("/proc")) {
    pid_t id = 0;
    pid_t parent = 0;
    std::string name;
    std::string state;
    std::ifstream(process / "stat") >> id >> name >> state >> parent;
    if (parent == id_ && state != "Z") children.push_back(id);
  }
  return children;
}

Finished Program::Wait() {
  int status = 0;
  rusage usage{};
  wait4(std::exchange(id_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), OutSoFar(), ErrSoFar(),
          usage.ru_maxrss / 1024};
}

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
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const std::string search_path = std::string("PATH=") + std::getenv("PATH");
  return Program(path(), {}, {search_path, "LANG=C.UTF-8"}, {"/bin/sh", "-ec", script}).Wait();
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
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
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

#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "base/files.h"
#include "base/installation.h"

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

Json Finished::Parsed() const { return Json::parse(out); }

std::filesystem::path BuiltProgram() { return BesideProgram("ostraca"); }

// NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
std::string SearchPath() { return std::string("PATH=") + std::getenv("PATH"); }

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
  errno = error;
  if (error != 0) FailOnFile("start", words[0]);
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
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), OutSoFar(), ErrSoFar()};
}

std::vector<std::string> PeakMemory::Launcher() const {
  return {"/usr/bin/time", "--quiet", "-o", report_ / "kib", "-f", "%M", BuiltProgram()};
}

double PeakMemory::Mib() const {
  return std::stod(std::string(AsText(ReadFile(report_ / "kib")))) / 1024;
}

}  // namespace ostraca

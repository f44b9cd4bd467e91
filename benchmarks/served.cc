#include "benchmarks/served.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "benchmarks/command.h"
#include "server/command_socket.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Zero if the process has gone.
double ReadProcessStatus(const fs::path& process, const std::string& name) {
  std::ifstream status(process / "status");
  double value = 0;
  for (std::string word; status >> word;) {
    if (word == name) status >> value;
  }
  return value;
}

}  // namespace

Served::Served(const fs::path& root)
    : folder_(root), id_(Spawn({OwnProgram(), "-C", root, "serve", "--port", "0"})) {
  while (!ConnectToDaemon(folder_)) std::this_thread::sleep_for(50ms);
  const std::string address = Call("status", Json::object())["daemon"]["address"];
  client.port = std::stoi(address.substr(address.rfind(':') + 1));
}

Served::~Served() {
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

Json Served::Call(std::string_view operation, const Json& request) const {
  return CallDaemon(ConnectToDaemon(folder_)->get(), operation, request, AllCores());
}

double Served::ResidentMib() const {
  return ReadProcessStatus(fmt::format("/proc/{}", id_), "VmRSS:") / 1024;
}

double Served::PeakMib() const {
  double kib = ReadProcessStatus(fmt::format("/proc/{}", id_), "VmHWM:");
  for (const fs::path& process : fs::directory_iterator("/proc")) {
    if (ReadProcessStatus(process, "PPid:") == id_) kib += ReadProcessStatus(process, "VmHWM:");
  }
  return kib / 1024;
}

}  // namespace ostraca

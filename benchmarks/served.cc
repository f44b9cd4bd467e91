#include "benchmarks/served.h"

#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "server/command_socket.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Zero if the process has gone.
double ReadProcessStatus(pid_t process, const std::string& name) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  double value = 0;
  for (std::string word; status >> word;) {
    if (word == name) status >> value;
  }
  return value;
}

}  // namespace

Served::Served(const fs::path& root)
    : folder_(root), daemon_(".", {"-C", root, "serve", "--port", "0"}) {
  while (!ConnectToDaemon(folder_)) std::this_thread::sleep_for(50ms);
  const std::string address = Call("status", Json::object())["daemon"]["address"];
  client.port = std::stoi(address.substr(address.rfind(':') + 1));
}

Served::~Served() {
  daemon_.Signal(SIGTERM);
  daemon_.Wait();
}

Json Served::Call(std::string_view operation, const Json& request) const {
  return CallDaemon(ConnectToDaemon(folder_)->get(), operation, request, AllCores());
}

double Served::ResidentMib() const { return ReadProcessStatus(daemon_.id(), "VmRSS:") / 1024; }

double Served::PeakMib() const {
  double kib = ReadProcessStatus(daemon_.id(), "VmHWM:");
  for (const pid_t worker : daemon_.Children()) kib += ReadProcessStatus(worker, "VmHWM:");
  return kib / 1024;
}

}  // namespace ostraca

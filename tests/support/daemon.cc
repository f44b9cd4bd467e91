#include "tests/support/daemon.h"

#include <doctest/doctest.h>

#include <csignal>
#include <ctime>

namespace ostraca {
namespace {

std::vector<std::string> Words(const CliFixture& fixture, const std::string& settings,
                               std::vector<std::string> options) {
  options.insert(options.begin(), {"serve", "--port", "0", "--settings",
                                   fixture.Write("settings.toml", AsBytes(settings))});
  return options;
}

// One zone serves the whole process: a daemon that starts again in another may find a night due.
std::vector<std::string> AtNoon(std::vector<std::string> environment) {
  static const std::time_t kHoursWest = std::time(nullptr) / 3600 % 24 - 12;
  environment.push_back("TZ=NOON" + std::to_string(kHoursWest));
  return environment;
}

}  // namespace

Daemon::Daemon(const CliFixture& fixture, const std::string& settings,
               const std::vector<std::string>& options, const std::vector<std::string>& environment)
    : program_(fixture.Start(Words(fixture, settings, options), AtNoon(environment))) {
  REQUIRE_MESSAGE(Eventually([&] { return program_.OutSoFar().ends_with('\n'); }),
                  program_.ErrSoFar());
  const std::string address = program_.OutSoFar();
  port = std::stoi(address.substr(address.rfind(':') + 1));
}

Daemon::~Daemon() {  // NOLINT(bugprone-exception-escape)
  if (program_.id() == 0) return;
  const Finished stopped = Stop(SIGTERM);
  CHECK_MESSAGE(stopped.status == 0, stopped.err);
}

Finished Daemon::Stop(int signal) {
  program_.Signal(signal);
  return program_.Wait();
}

Json Daemon::Read(const std::string& target) const {
  const Reply reply = Get(target);
  REQUIRE_MESSAGE(reply.status == 200, target, ": ", reply.body);
  return reply.Parsed();
}

Json Daemon::Ask(const std::string& target, const Json& body) const {
  const Reply reply = Post(target, body);
  REQUIRE_MESSAGE(reply.status == 200, target, ": ", reply.body);
  return reply.Parsed();
}

HttpClient Holder(const CliFixture& fixture, const HttpClient& client, const std::string& name,
                  bool may_edit) {
  std::vector<std::string> words{"token", "add", name};
  if (may_edit) words.emplace_back("--edit");
  return client.With(
      {{"Authorization", "Bearer " + fixture.Ask(words)["token"].get<std::string>()}});
}

}  // namespace ostraca

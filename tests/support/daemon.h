#pragma once

#include <string>
#include <vector>

#include "tests/support/client.h"
#include "tests/support/program.h"

namespace ostraca {

// `ostraca serve` on a desk's archive and a free port, and a client of it. Unless it has been
// stopped or killed, it must stop cleanly when this goes. Its local time is about noon, so the
// night's work never comes in the middle of a test.
class Daemon : public HttpClient {
 public:
  explicit Daemon(const CliFixture& fixture, const std::string& settings = {},
                  const std::vector<std::string>& options = {},
                  const std::vector<std::string>& environment = {});
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon();

  [[nodiscard]] const Program& program() const { return program_; }
  Finished Stop(int signal);

  // These require 200.
  [[nodiscard]] Json Read(const std::string& target) const;
  Json Ask(const std::string& target, const Json& body = Json::object()) const;

 private:
  Program program_;
};

// With a new token of the desk's.
[[nodiscard]] HttpClient Holder(const CliFixture& fixture, const HttpClient& client,
                                const std::string& name, bool may_edit = false);

[[nodiscard]] inline Json About(const std::string& name) { return {{"subject", {{"name", name}}}}; }

}  // namespace ostraca

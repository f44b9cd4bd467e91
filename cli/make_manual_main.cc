// make-manual TEMPLATE OUT: the build runs it, to put the commands into the manual page.

#include <fmt/format.h>

#include "base/files.h"
#include "cli/commands/commands.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the build.
  using namespace ostraca;
  if (argc != 3) return 2;
  const Bytes page = ReadFile(argv[1]);
  const std::string commands = FormatManual([](Command program) { DeclareAllCommands(program); });
  WriteFile(argv[2],
            AsBytes(fmt::format(fmt::runtime(AsText(page)), fmt::arg("commands", commands))));
}

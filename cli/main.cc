#include <span>

#include "base/parallel.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"

int main(int argc, char** argv) {
  ostraca::KeepLibrariesSerial();
  ostraca::CatchInterrupts();
  const std::span words(argv, static_cast<std::size_t>(argc));
  return ostraca::Run({words.begin() + 1, words.end()});
}

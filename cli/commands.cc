#include "cli/commands.h"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <iostream>
#include <variant>

#include "base/files.h"
#include "base/installation.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "store/disk/folder.h"

namespace ostraca {
namespace {

[[noreturn]] void BecomeTrainer(std::vector<std::string> words) {
  words.insert(words.begin(), TrainerProgram());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execv(pointers[0], pointers.data());
  FailOnFile("start", words[0]);
}

int Dispatch(const Arguments& arguments) {
  if (arguments.command == "train") BecomeTrainer(arguments.words);
  Commands commands{{"demo", RunDemo}};
  for (const auto& more : {ScanCommands, CuratingCommands, OperatingCommands})
    commands.merge(more());
  return commands.at(arguments.command)(arguments, TerminalContext(arguments.threads));
}

}  // namespace

std::filesystem::path ArchiveOf(const Arguments& arguments) {
  if (!arguments.archive.empty()) return arguments.archive;
  if (IsArchive(".")) return ".";
  Fail(ErrorKind::kUsage,
       "name an archive with -C DIR or OSTRACA_ARCHIVE; `ostraca init DIR` makes one");
}

int Run(const std::vector<std::string>& words) { return Run(words, Dispatch); }

int Run(const std::vector<std::string>& words, int (*command)(const Arguments&)) {
  const std::variant<Arguments, int> parsed = ParseArguments(words);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const auto& arguments = std::get<Arguments>(parsed);
  try {
    const int status = command(arguments);
    if (!std::cout) Fail(ErrorKind::kStorage, "cannot write to standard output");
    return status;
  } catch (const Error& error) {
    PrintFailure(error.what(), arguments.style);
    return error.kind() == ErrorKind::kUsage ? 2 : 1;
  } catch (const std::exception& error) {
    PrintFailure(error.what(), arguments.style);
    return 1;
  }
}

}  // namespace ostraca

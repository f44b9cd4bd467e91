#include "cli/commands/subjects.h"

#include <filesystem>

#include "indexer/whole_file.h"
#include "service/objects.h"

namespace ostraca {

void LoadSubject(ObjectRef& subject, std::optional<Collection> only, const TaskContext& task) {
  try {
    subject.file = ReadWholeFile(subject.name, only, task, subject.settings);
  } catch (const Error& error) {
    Fail(error.kind(), "{}: {}", subject.name, error.what());
  }
}

void ResolveSubject(ObjectRef& subject, std::optional<Collection> only, const Invocation& run) {
  std::error_code unreadable;
  if (std::filesystem::exists(subject.name, unreadable) &&
      !run.Connect().Call(kIsKnown, {.name = subject.name, .only = only}).known)
    LoadSubject(subject, only, run.task);
}

Example ParsePlace(const std::string& word) {
  const std::size_t sign = word.rfind('@');
  if (sign == std::string::npos || word.find_first_of(",;", sign) == std::string::npos)
    return {word};
  try {
    const std::vector<double> numbers = ParseNumbers(word, word.substr(sign + 1), 4, 4, "");
    return {word.substr(0, sign), {{numbers[0], numbers[1], numbers[2]}}, numbers[3]};
  } catch (const std::runtime_error&) {
    Fail(ErrorKind::kUsage, "{}: give a place as ID@x,y,z,radius", word);
  }
}

}  // namespace ostraca

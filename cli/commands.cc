#include "cli/commands.h"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <iostream>
#include <optional>
#include <variant>

#include "base/files.h"
#include "cli/mask_folder.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "features/read/vertex_list.h"
#include "indexer/whole_file.h"
#include "service/service.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

NamedBytes ReadSmallFile(const fs::path& path) {
  // Far more than any weights, table of labels or list of vertices.
  constexpr std::size_t kLargest = std::size_t{64} << 20U;
  NamedBytes file{path, ReadFile(path, kLargest + 1)};
  if (file.bytes.size() > kLargest)
    Fail(ErrorKind::kBadInput, "{} is past the limit of {} MiB", file.name, kLargest >> 20U);
  return file;
}

template <class Result>
void WriteAndPrint(Result result, const Arguments& arguments) {
  for (NamedBytes& picture : result.pictures) {
    picture.name = (arguments.out.value_or("") / picture.name).string();
    WriteFile(picture.name, std::exchange(picture.bytes, {}));
  }
  Print(result, arguments.style);
}

Subject FileSubject(const Arguments& arguments, std::optional<Collection> collection,
                    const Job& job) {
  const std::string& path = arguments.names[0];
  try {
    return {path, ReadWholeFile(path, collection, job), arguments.settings};
  } catch (const Error& error) {
    Fail(error.kind(), "{}: {}", path, error.what());
  }
}

// An argument is an id first, and then a path.
template <class Operation>
void OnIdOrFile(const Arguments& arguments, std::optional<Collection> collection,
                const Service& service, const Job& job, const Operation& operation) {
  const std::string& name = arguments.names[0];
  std::error_code unreadable;
  const bool is_file = !service.Holds(name, collection) && fs::exists(name, unreadable);
  WriteAndPrint(operation(is_file ? FileSubject(arguments, collection, job)
                                  : Subject{name, {}, arguments.settings}),
                arguments);
}

SearchRequest SearchFor(const Subject& subject, const Arguments& arguments) {
  SearchRequest request{subject, arguments.search, arguments.among, {}, arguments.out.has_value()};
  for (const std::vector<double>& corner : arguments.polygon) {
    if (corner.size() != 2) Fail(ErrorKind::kUsage, "each corner of a region is x,y");
    request.region.push_back({corner[0], corner[1]});
  }
  return request;
}

SimilarRequest SimilarTo(const Subject& subject, const Arguments& arguments) {
  SimilarRequest request{
      subject,           arguments.at,    arguments.radius, {},
      arguments.similar, arguments.among, arguments.others, arguments.out.has_value()};
  if (!arguments.vertices) return request;
  const NamedBytes list = ReadSmallFile(*arguments.vertices);
  try {
    request.vertices = ReadVertexList(list.bytes);
  } catch (const Error& error) {
    Fail(error.kind(), "{}: {}", list.name, error.what());
  }
  return request;
}

int RunReading(const Arguments& arguments, const Job& job) {
  const Service service(ArchiveOf(arguments), Archive::Access::kRead, job);
  const std::string& command = arguments.command;
  if (command == "identify") {
    OnIdOrFile(arguments, Collection::kObjects, service, job, [&](const Subject& subject) {
      return service.Identify(SearchFor(subject, arguments));
    });
  } else if (command == "find") {
    OnIdOrFile(arguments, std::nullopt, service, job,
               [&](const Subject& subject) { return service.Find(SearchFor(subject, arguments)); });
  } else if (command == "similar") {
    OnIdOrFile(arguments, Collection::kObjects, service, job, [&](const Subject& subject) {
      return service.Similar(SimilarTo(subject, arguments));
    });
  } else if (command == "segment") {
    OnIdOrFile(arguments, std::nullopt, service, job,
               [&](const Subject& subject) { return service.Segment(subject); });
  } else if (command == "show") {
    WriteAndPrint(service.Show({arguments.names[0], arguments.out.has_value(), arguments.analysis}),
                  arguments);
  } else {
    ListResult listed = service.List();
    if (command == "design list") listed.objects.clear();
    Print(listed, arguments.style);
  }
  return 0;
}

int RunWriting(const Arguments& arguments, const Job& job) {
  Service service(ArchiveOf(arguments), Archive::Access::kWrite, job);
  const std::vector<std::string>& names = arguments.names;
  if (arguments.command == "set") {
    Print(service.Set({names[0], arguments.settings, arguments.flip, arguments.polygon}),
          arguments.style);
  } else if (arguments.command == "rename") {
    Print(service.Rename({names[0], names[1]}), arguments.style);
  } else if (arguments.command == "remove") {
    Print(service.Remove(names), arguments.style);
  } else {
    const ReindexResult result = service.Reindex(arguments.all);
    Print(result, arguments.style);
    return result.failed.empty() ? 0 : 1;
  }
  return 0;
}

int RunWeights(const Arguments& arguments, const Job& job) {
  if (arguments.names.empty() && !arguments.shipped) {
    Print(Service(ArchiveOf(arguments), Archive::Access::kRead, job).ShowWeights(),
          arguments.style);
    return 0;
  }
  std::optional<NamedBytes> file;
  if (!arguments.names.empty()) {
    if (arguments.shipped) Fail(ErrorKind::kUsage, "give a file or --shipped, not both");
    file = ReadSmallFile(arguments.names[0]);
  }
  Print(Service(ArchiveOf(arguments), Archive::Access::kWrite, job).SetWeights(file),
        arguments.style);
  return 0;
}

int RunEvaluate(const Arguments& arguments, const Job& job) {
  if (!arguments.labels && !arguments.masks)
    Fail(ErrorKind::kUsage, "give --labels, --masks or both");
  const Service service(ArchiveOf(arguments), Archive::Access::kRead, job);
  EvaluateRequest request{.pictures = arguments.out.has_value()};
  if (arguments.labels) request.labels = ReadSmallFile(*arguments.labels);
  if (arguments.masks) request.masks = ReadMaskFolder(*arguments.masks);
  const EvaluateResult result = service.Evaluate(request);
  WriteAndPrint(result, arguments);
  return result.failed.empty() ? 0 : 1;
}

[[noreturn]] void BecomeTrainer(std::vector<std::string> words) {
  words.insert(words.begin(), TrainerProgram());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execv(pointers[0], pointers.data());
  FailOnFile("start", words[0]);
}

int Dispatch(const Arguments& arguments) {
  const Job job = TerminalJob(arguments.threads);
  const std::string& command = arguments.command;
  if (command == "demo") return RunDemo(arguments, job);
  if (command == "init") {
    Service::Init(arguments.names[0]);
    PrintInit(arguments.names[0], arguments.style);
    return 0;
  }
  if (command == "train") BecomeTrainer(arguments.words);
  if (command == "segment" && arguments.archive.empty() && !IsArchive(".") &&
      fs::exists(arguments.names[0])) {
    WriteAndPrint(Service::SegmentFile(FileSubject(arguments, std::nullopt, job), job), arguments);
    return 0;
  }
  if (command == "weights") return RunWeights(arguments, job);
  if (command == "evaluate") return RunEvaluate(arguments, job);
  if (command == "add") return RunAdd(arguments, Collection::kObjects, job);
  if (command == "design add") return RunAdd(arguments, Collection::kDesigns, job);
  const bool writes =
      command == "set" || command == "rename" || command == "remove" || command == "reindex";
  return writes ? RunWriting(arguments, job) : RunReading(arguments, job);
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

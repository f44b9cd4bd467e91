// The commands that add, correct, show and search scans.

#include <filesystem>
#include <optional>
#include <utility>

#include "base/files.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/user_files.h"
#include "indexer/whole_file.h"
#include "service/collection/viewing.h"
#include "service/upkeep/renewing.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

fs::path OutputPath(const NamedBytes& picture, const Arguments& arguments) {
  return arguments.out.value_or("") / fs::path(picture.name).filename();
}

template <class Result>
int WriteAndPrint(Result&& result, const Arguments& arguments) {
  if constexpr (requires { result.pictures; }) {
    for (NamedBytes& picture : result.pictures) {
      picture.name = OutputPath(picture, arguments).string();
      WriteFile(picture.name, std::exchange(picture.bytes, {}));
    }
  }
  Print(result, arguments.style);
  if constexpr (requires { result.failed; }) return result.failed.empty() ? 0 : 1;
  return 0;
}

template <class Result>
int CallAndPrint(std::string_view operation, Json request, const Arguments& arguments,
                 const TaskContext& job) {
  return WriteAndPrint(
      Client(ArchiveOf(arguments), job).Call(operation, std::move(request)).get<Result>(),
      arguments);
}

ObjectRef FileSubject(const Arguments& arguments, std::optional<Collection> collection,
                      const TaskContext& job) {
  const std::string& path = arguments.names[0];
  try {
    return {path, ReadWholeFile(path, collection, job), arguments.settings};
  } catch (const Error& error) {
    Fail(error.kind(), "{}: {}", path, error.what());
  }
}

// An argument is an id first, and then a path.
ObjectRef SubjectOf(const Arguments& arguments, std::optional<Collection> collection,
                    const TaskContext& job) {
  const std::string& name = arguments.names[0];
  std::error_code unreadable;
  if (fs::exists(name, unreadable) &&
      Client(ArchiveOf(arguments), job).Call("known", KnownRequest{name, collection})["known"] ==
          false)
    return FileSubject(arguments, collection, job);
  return {name, {}, arguments.settings};
}

int RunSearch(const Arguments& arguments, const TaskContext& job) {
  const auto only =
      arguments.command == "identify" ? std::optional(Collection::kObjects) : std::nullopt;
  SearchRequest request{SubjectOf(arguments, only, job), arguments.search, arguments.among, {},
                        arguments.out.has_value(),       arguments.where};
  for (const std::vector<double>& corner : arguments.polygon) {
    if (corner.size() != 2) Fail(ErrorKind::kUsage, "each corner of a region is x,y");
    request.region.push_back({corner[0], corner[1]});
  }
  return CallAndPrint<SearchResult>(arguments.command, request, arguments, job);
}

int RunSimilar(const Arguments& arguments, const TaskContext& job) {
  const SimilarRequest request{SubjectOf(arguments, Collection::kObjects, job),
                               arguments.at,
                               arguments.radius,
                               ReadVertices(arguments),
                               arguments.similar,
                               arguments.among,
                               arguments.others,
                               arguments.out.has_value(),
                               arguments.where};
  return CallAndPrint<SimilarResult>("similar", request, arguments, job);
}

int RunSegment(const Arguments& arguments, const TaskContext& job) {
  const bool needs_no_archive =
      arguments.archive.empty() && !IsArchive(".") && fs::exists(arguments.names[0]);
  SegmentResult result = needs_no_archive
                             ? Service::SegmentFile(FileSubject(arguments, std::nullopt, job), job)
                             : Client(ArchiveOf(arguments), job)
                                   .Call("segment", SubjectOf(arguments, std::nullopt, job))
                                   .get<SegmentResult>();
  for (const NamedBytes& picture : result.pictures) {
    const fs::path path = OutputPath(picture, arguments);
    if (picture.name.ends_with("-mask.png") && fs::exists(path) &&
        ReadFile(path) != picture.bytes) {
      Fail(ErrorKind::kConflict,
           "{} differs from the mask that would replace it, and may have been corrected by hand; "
           "delete it, or name another folder with --out",
           path.string());
    }
  }
  return WriteAndPrint(result, arguments);
}

int RunShow(const Arguments& arguments, const TaskContext& job) {
  const ShowRequest request{arguments.names[0], arguments.out.has_value(), arguments.analysis};
  return CallAndPrint<ShowResult>("show", request, arguments, job);
}

int RunList(const Arguments& arguments, const TaskContext& job) {
  ListRequest request{.where = arguments.where};
  if (arguments.command == "design list") request.collection = Collection::kDesigns;
  return CallAndPrint<ListResult>("list", request, arguments, job);
}

int RunSet(const Arguments& arguments, const TaskContext& job) {
  const SetRequest request{arguments.names[0], arguments.settings, arguments.flip,
                           arguments.polygon};
  return CallAndPrint<ChangeResult>("set", request, arguments, job);
}

int RunRename(const Arguments& arguments, const TaskContext& job) {
  const RenameRequest request{arguments.names[0], arguments.names[1]};
  return CallAndPrint<ChangeResult>("rename", request, arguments, job);
}

int RunRemove(const Arguments& arguments, const TaskContext& job) {
  return CallAndPrint<RemoveResult>("remove", RemoveRequest{arguments.names}, arguments, job);
}

int RunWeights(const Arguments& arguments, const TaskContext& job) {
  if (arguments.names.empty() && !arguments.shipped)
    return CallAndPrint<WeightsResult>("weights", Empty(), arguments, job);
  WeightsRequest request{.shipped = arguments.shipped};
  if (!arguments.names.empty()) {
    if (arguments.shipped) Fail(ErrorKind::kUsage, "give a file or --shipped, not both");
    request.file = ReadSmallFile(arguments.names[0]);
  }
  Client client(ArchiveOf(arguments), job);
  client.Call("set_weights", request);
  const auto renewal = client.Call("renew").get<RenewResult>();
  PrintErrors(renewal.failed);
  Print(client.Call("weights").get<WeightsResult>(), arguments.style);
  return renewal.failed.empty() ? 0 : 1;
}

int RunEvaluate(const Arguments& arguments, const TaskContext& job) {
  if (!arguments.labels && !arguments.masks)
    Fail(ErrorKind::kUsage, "give --labels, --masks or both");
  EvaluateRequest request{.pictures = arguments.out.has_value()};
  if (arguments.labels) request.labels = ReadSmallFile(*arguments.labels);
  if (arguments.masks) request.masks = ReadMaskFolder(*arguments.masks);
  return CallAndPrint<EvaluateResult>("evaluate", request, arguments, job);
}

}  // namespace

Commands ScanCommands() {
  const auto adding = [](Collection collection) {
    return [=](const Arguments& arguments, const TaskContext& job) {
      return RunAdd(arguments, collection, job);
    };
  };
  return {{"add", adding(Collection::kObjects)},
          {"design add", adding(Collection::kDesigns)},
          {"list", RunList},
          {"design list", RunList},
          {"show", RunShow},
          {"set", RunSet},
          {"rename", RunRename},
          {"remove", RunRemove},
          {"identify", RunSearch},
          {"find", RunSearch},
          {"similar", RunSimilar},
          {"segment", RunSegment},
          {"weights", RunWeights},
          {"evaluate", RunEvaluate}};
}

}  // namespace ostraca

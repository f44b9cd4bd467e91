#include "service/made_with.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/version.h"
#include "service/compare.h"
#include "service/distribution.h"
#include "service/reconstruct.h"
#include "service/search.h"
#include "service/similar.h"

namespace ostraca {
namespace {

using Options = std::map<std::string, std::string>;

constexpr std::size_t kLongestValue = 4000;

std::string Checksum(ByteView bytes) { return "sha256:" + Sha256(bytes); }

bool OnlyPresents(const std::string& name) {
  constexpr std::array kNames{"pictures", "figure",   "laid",   "thumbnails",
                              "views",    "outlines", "offset", "limit"};
  return std::ranges::count(kNames, name) > 0;
}

template <class T>
void AddOptions(const std::string& path, const T& value, Options& options) {
  if constexpr (std::same_as<T, SourceFile>) {
    options[path] = Checksum(value.bytes);
  } else if constexpr (HasFields<T>) {
    ForEachField(value, [&](const std::string& name, const auto& member) {
      if (!OnlyPresents(name)) AddOptions(path.empty() ? name : path + "." + name, member, options);
    });
    // A file's path is the user's own affair.
    if constexpr (requires { value.file.has_value(); }) {
      if (value.file) options[path + ".name"] = value.file->name;
    }
  } else if constexpr (requires { value.has_value(); }) {
    if (value) AddOptions(path, *value, options);
  } else if (const Json json = value; !json.empty() && json != false && json != Json("")) {
    const std::string text = json.is_string() ? json.get<std::string>() : ToText(json);
    options[path] = text.size() > kLongestValue ? Checksum(AsBytes(text)) : text;
  }
}

MadeWith DescribeWithOptions(const Archive& archive, const auto& request) {
  MadeWith made_with = DescribeRun(archive);
  AddOptions("", request, made_with.options);
  return made_with;
}

}  // namespace

MadeWith DescribeRun(const Archive& archive) {
  return {std::string(ProgramVersion()), archive.weights_id(), archive.Stamp(Kind::kSherd)};
}

MadeWith DescribeRun(const Archive& archive, const SearchRequest& request) {
  return DescribeWithOptions(archive, request);
}

MadeWith DescribeRun(const Archive& archive, const SimilarRequest& request) {
  return DescribeWithOptions(archive, request);
}

MadeWith DescribeRun(const Archive& archive, const CompareRequest& request) {
  return DescribeWithOptions(archive, request);
}

MadeWith DescribeRun(const Archive& archive, const ReconstructRequest& request) {
  return DescribeWithOptions(archive, request);
}

MadeWith DescribeRun(const Archive& archive, const DistributionRequest& request) {
  return DescribeWithOptions(archive, request);
}

MadeWith KeepMethodOptions(MadeWith made_with) {
  constexpr std::array kKept{"options.top",    "options.scale_range",
                             "options.mirror", "options.exhaustive",
                             "options.rank",   "region",
                             "decided"};
  std::erase_if(made_with.options, [&](const auto& option) {
    return std::ranges::count(kKept, option.first) == 0 || option.second.size() > kLongestValue;
  });
  return made_with;
}

std::string FormatMadeWith(const MadeWith& made_with) { return ToText(made_with); }

}  // namespace ostraca

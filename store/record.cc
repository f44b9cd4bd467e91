#include "store/record.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "io/appearance.h"

namespace ostraca {

Original Original::Of(const SourceFile& source) {
  Original original{{NormalText(source.name), Sha256(source.bytes), source.bytes.size()}};
  for (const auto& [name, bytes] : source.companions) {
    const bool is_optional = IsAppearanceFile(name);
    original.companions.push_back(
        {is_optional ? NormalText(name) : name, Sha256(bytes), bytes.size(), is_optional});
  }
  for (const std::string& name : FindMissingAppearance(source))
    original.missing.push_back(NormalText(name));
  return original;
}

std::string Original::Fingerprint() const {
  std::string digests = file.sha256;
  for (const StoredFile& companion : companions) {
    if (!companion.optional) digests += companion.sha256;
  }
  return digests == file.sha256 ? digests : Sha256(AsBytes(digests));
}

std::vector<Version> Record::Versions() const {
  std::vector<Version> versions = earlier;
  versions.push_back(current);
  return versions;
}

bool Record::HasVersion(const Original& original) const {
  return std::ranges::any_of(Versions(), [&](const Version& version) {
    return version.original.Fingerprint() == original.Fingerprint();
  });
}

std::array<FilePoint, 2> OutlineBounds(const TrayPlace& place) {
  std::array box{place.outline.at(0), place.outline.at(0)};
  for (const FilePoint& corner : place.outline) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box[0][axis] = std::min(box[0][axis], corner[axis]);
      box[1][axis] = std::max(box[1][axis], corner[axis]);
    }
  }
  return box;
}

std::string ValidId(const std::string& typed) {
  constexpr std::size_t kMaxBytes = 1000;
  std::string id = NormalText(typed);
  // Names in right-to-left scripts may have marks of direction, which are made harmless on output.
  const bool has_controls = Printable(id) != ReplaceControls(id, [](char32_t it) {
                              return it > 0xFF ? ShowControl(it) : "";
                            });
  if (id.find_first_not_of(' ') == std::string::npos || id.size() > kMaxBytes || has_controls) {
    Fail(ErrorKind::kUsage,
         "\"{}\" cannot be an id, which is 1 to {} bytes of text without control characters",
         Printable(id.substr(0, 100)), kMaxBytes);
  }
  return id;
}

std::string Encode(const Record& record) { return ToText(record); }

Record DecodeRecord(const std::string& stored) { return Json::parse(stored).get<Record>(); }

std::string ExtractionDigest(const Record& record) {
  const Version& version = record.current;
  return Sha256(AsBytes(ToText(Json::array(
      {version.original.Fingerprint(), version.settings, version.place, record.stamp}))));
}

}  // namespace ostraca

#include "service/originals.h"

#include <algorithm>
#include <filesystem>

#include "io/metadata.h"
#include "service/lookup.h"
#include "store/curation/holds.h"

namespace ostraca {

NamedBytes DownloadOriginal(const Context& context, const OriginalRequest& request) {
  const Record record = Lookup(context.archive(), request.name);
  const std::vector<Version> versions = record.Versions();
  const std::size_t number = request.version.value_or(versions.size());
  if (number < 1 || number > versions.size())
    Fail(ErrorKind::kNotFound, "{} has versions 1 to {}", record.id, versions.size());
  const Archive& archive = context.archive();
  const Original& original = versions[number - 1].original;
  RefuseWithheld(archive, record, versions[number - 1]);
  const auto companion =
      std::ranges::find(original.companions, request.companion, &StoredFile::name);
  if (!request.companion.empty() && companion == original.companions.end())
    Fail(ErrorKind::kNotFound, "{} has no such companion", record.id);
  const StoredFile& file = request.companion.empty() ? original.file : *companion;
  if (IsWithheld(archive, file))
    Fail(ErrorKind::kForbidden, "that file also belongs to something that is on hold");
  Bytes bytes = archive.ReadStored(file);
  // A glTF's buffer is bare geometry. Nothing says where an earlier version of a scan lay.
  const bool is_buffer = !request.companion.empty() && !file.optional;
  const bool is_unknown = record.collection == Collection::kObjects &&
                          original.Fingerprint() != record.current.original.Fingerprint();
  if (archive.is_redacted() && (is_unknown || record.redaction.HidesPosition() ||
                                (!is_buffer && MayHoldLocation(file.name, bytes)))) {
    Fail(ErrorKind::kForbidden,
         "this file of {} may say where it was found, so only editors can download it", record.id);
  }
  return {std::filesystem::path(file.name).filename(), std::move(bytes)};
}

}  // namespace ostraca

#include "indexer/intake.h"

#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "features/read/format.h"
#include "indexer/admission.h"
#include "indexer/whole_file.h"
#include "store/holds.h"
#include "store/sources.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

bool HasScanName(const FoundFile& file, Collection collection) {
  try {
    std::ignore = FormatFor(collection, file.path.filename().string());
    return !file.refusal;
  } catch (const Error&) {
    return false;
  }
}

// A glTF's buffer may have been only half there.
bool CompanionHasGrown(const SetAside& aside) {
  return aside.original && std::ranges::any_of(aside.original->companions, [&](const auto& file) {
           std::error_code absent;
           const auto size = fs::file_size(fs::path(aside.path).parent_path() / file.name, absent);
           return !absent && size != file.bytes;
         });
}

// The command that stores a file under the id that the watch would give it.
std::string AddCommand(const FoundFile& file, const WatchedFolder& folder) {
  std::string command =
      fmt::format("ostraca {}add {}", folder.collection == Collection::kDesigns ? "design " : "",
                  ShellWord(file.path));
  const std::string prefix = file.id.substr(0, file.id.size() - file.path.stem().string().size());
  if (!prefix.empty()) command += " --prefix " + ShellWord(prefix);
  const Json settings = folder.settings;
  for (const auto& [name, value] : settings.items()) {
    if (value.is_null() || value == false) continue;
    std::string option = name;
    std::ranges::replace(option, '_', '-');
    command += " --" + option;
    if (value != true)
      command += "=" + (value.is_string() ? value.get<std::string>() : value.dump());
  }
  return command;
}

struct Attempt {
  Ingested ingested;
  std::optional<Original> original;
  std::optional<Trouble> trouble;
  bool was_removed = false;
};

Attempt Try(const FoundFile& file, const std::string& signature, bool was_stored,
            const WatchedFolder& folder, Archive& archive, Workers& workers, const Job& job) {
  Attempt attempt;
  const auto load = [&](std::size_t /*index*/) {
    try {
      SourceFile source = ReadWholeFile(file.path, folder.collection, job);
      if (SignatureOf(file.path) != signature) Fail(ErrorKind::kUnavailable, "is still changing");
      return Incoming{file.id, file.path, std::move(source)};
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kStorage || error.kind() == ErrorKind::kNotFound)
        attempt.trouble = Trouble::kUnreadable;
      throw;
    }
  };
  const auto vet = [&](const Version& version) {
    attempt.original = version.original;
    if (!archive.WithContent(folder.collection, version.original).empty()) return;
    attempt.was_removed = WasRemoved(archive, version.original);
    if (attempt.was_removed) Fail(ErrorKind::kConflict, "was removed");
    const bool is_taken = !Holdings{&archive, folder.collection}.Under(version.added_as).empty();
    if (!is_taken && WasRemoved(archive, folder.collection, version.added_as)) {
      Fail(ErrorKind::kConflict, "has the id of one that was removed; to store it, run `{}`",
           AddCommand(file, folder));
    }
    if (!was_stored) return;
    attempt.trouble = Trouble::kChanged;
    Fail(ErrorKind::kConflict,
         "changed after it was stored; to store the new version, run `{} --replace`",
         AddCommand(file, folder));
  };
  const auto report = [&](std::size_t /*index*/, const Ingested& it) { attempt.ingested = it; };
  Ingest(archive, workers, {1, load, report, vet}, {folder.collection, folder.settings}, job);
  const auto& [outcome, records, message, error] = attempt.ingested;
  if (outcome != Outcome::kFailed || attempt.trouble || attempt.was_removed) return attempt;
  if (error != ErrorKind::kBadInput && error != ErrorKind::kConflict && error != ErrorKind::kUsage)
    throw Error(error, message);
  attempt.trouble = Trouble::kFailed;
  return attempt;
}

}  // namespace

std::optional<std::string> SignatureOf(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return fmt::format("{} {}.{} {}.{}", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

Intake::Intake(Archive archive, WatchedFolder folder, const WorkerOptions& limits)
    : archive_(std::move(archive)), folder_(std::move(folder)) {
  const Json terms =
      Json::array({folder_.prefix, folder_.collection, folder_.settings, limits.time_limit.count(),
                   limits.memory_limit_mib / 1024, kFeatureStamp});
  terms_ = " " + Sha256(AsBytes(ToText(terms))).substr(0, 16);
}

bool Intake::Wants(const FoundFile& file, const std::string& signature) const {
  if (!HasScanName(file, folder_.collection)) return false;
  const std::string seen = SeenAt(archive_, file.path).value_or(Seen()).signature;
  if (seen == signature || IsOnHold(archive_, folder_.collection, file.id)) return false;
  return seen != signature + terms_ ||
         CompanionHasGrown(SetAsideAt(archive_, file.path).value_or(SetAside()));
}

std::string Intake::Take(const FoundFile& file, const std::string& signature, Archive& archive,
                         Workers& workers, const Job& job) const {
  const bool was_stored = SeenAt(archive, file.path).value_or(Seen()).was_stored;
  auto [ingested, original, trouble, was_removed] =
      Try(file, signature, was_stored, folder_, archive, workers, job);
  const auto turn = archive.Turn();
  std::vector<Record> same;
  if (original) same = archive.WithContent(folder_.collection, *original);
  // Somebody has stored it with other options, which is their right.
  if (!same.empty()) trouble.reset();
  if (ingested.outcome == Outcome::kHeld && same.empty()) return {};

  const std::optional<SetAside> before = SetAsideAt(archive, file.path);
  std::optional<SetAside> aside;
  if (trouble) {
    if (trouble == Trouble::kUnreadable && before && before->reason == NormalText(ingested.message))
      return {};
    aside = {file.path,        folder_.collection, file.id, *trouble,
             ingested.message, UtcText(),          original};
  }
  const bool is_own = std::ranges::any_of(
      same, [&](const Record& record) { return record.current.added_as == NormalText(file.id); });
  const bool is_settled = !same.empty() || was_removed;
  std::vector<Edit> edits;
  if (trouble != Trouble::kUnreadable)
    NoteSeen(file.path, {is_settled ? signature : signature + terms_, was_stored || is_own}, edits);
  if (aside || before) NoteSetAside(file.path, aside, edits);
  archive.database().Commit(edits);
  if (trouble) return fmt::format("set aside {}: {}", file.path.string(), ingested.message);
  if (ingested.outcome == Outcome::kNotAScan)
    return fmt::format("skipped {}: {}", file.path.string(), ingested.message);
  if (ingested.outcome != Outcome::kAdded && ingested.outcome != Outcome::kDuplicate) return {};
  return fmt::format("{} {}", NameOf(ingested.outcome), file.path.string());
}

void Intake::NoteWalk(const std::vector<FoundFile>& found) {
  const auto turn = archive_.Turn();
  const std::vector<SetAside> all = AllSetAside(archive_);
  if (all.empty()) return;
  std::set<std::string> paths;
  for (const FoundFile& file : found) paths.insert(NormalText(file.path.string()));
  std::vector<Edit> edits;
  for (SetAside aside : all) {
    if (!aside.path.starts_with(folder_.path.string())) continue;
    const bool is_gone = !paths.contains(NormalText(aside.path));
    if (std::exchange(aside.is_gone, is_gone) != is_gone) NoteSetAside(aside.path, aside, edits);
  }
  archive_.database().Commit(edits);
}

}  // namespace ostraca

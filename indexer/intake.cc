#include "indexer/intake.h"

#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "features/read/format.h"
#include "indexer/admission.h"
#include "indexer/whole_file.h"
#include "store/curation/holds.h"
#include "store/upkeep/sources.h"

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

constexpr const char* kUnreadable = " unreadable";

std::optional<std::string> StateOf(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return fmt::format("{} {}.{} {}.{}", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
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

Attempt Try(const FoundFile& file, const std::function<void(const SourceFile&)>& check_whole,
            bool was_stored, const WatchedFolder& folder, Archive& archive, Workers& workers,
            const Job& job) {
  Attempt attempt;
  const auto load = [&](std::size_t /*index*/) {
    try {
      SourceFile source = ReadWholeFile(file.path, folder.collection, job);
      check_whole(source);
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
    attempt.was_removed = WasRemoved(archive, folder.collection, version.original);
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

Intake::Intake(Archive archive, WatchedFolder folder, const WorkerOptions& limits)
    : archive_(std::move(archive)), folder_(std::move(folder)) {
  const Json terms =
      Json::array({folder_.prefix, folder_.collection, folder_.settings, limits.time_limit.count(),
                   limits.memory_limit_mib / 1024, MakeStamp(Kind::kSherd)});
  terms_ = " " + Sha256(AsBytes(ToText(terms))).substr(0, 16);
}

std::optional<std::string> Intake::SignatureOf(const fs::path& path) const {
  std::optional<std::string> signature = StateOf(path);
  if (!signature) return std::nullopt;
  for (const std::string& name : SeenAt(archive_, path).value_or(Seen()).companions)
    *signature += ", " + StateOf(path.parent_path() / name).value_or("gone");
  return signature;
}

Intake::Want Intake::Wants(const FoundFile& file, const std::string& signature) const {
  if (!HasScanName(file, folder_.collection)) return Want::kNo;
  const std::string seen = SeenAt(archive_, file.path).value_or(Seen()).signature;
  if (seen == signature || seen == signature + terms_ ||
      IsOnHold(archive_, folder_.collection, file.id) ||
      std::ranges::any_of(Holdings{&archive_, folder_.collection}.Under(NormalText(file.id)),
                          &Record::held))
    return Want::kNo;
  return seen == signature + kUnreadable ? Want::kAgain : Want::kYes;
}

std::string Intake::Take(const FoundFile& file, const std::string& signature, Archive& archive,
                         Workers& workers, const Job& job) const {
  Seen seen = SeenAt(archive, file.path).value_or(Seen());
  const auto check_whole = [&](const SourceFile& source) {
    std::vector<std::string> names(source.companions.size());
    std::ranges::transform(source.companions, names.begin(), &NamedBytes::name);
    // Companions that were not known have not been seen to settle.
    if (names != seen.companions &&
        !WasRemoved(archive, folder_.collection, Original::Of(source))) {
      std::vector<Edit> edits;
      NoteSeen(file.path, {"", seen.was_stored, names}, edits);
      archive.database().Commit(edits);
    }
    if (SignatureOf(file.path) != signature) Fail(ErrorKind::kUnavailable, "is still changing");
  };
  auto [ingested, original, trouble, was_removed] =
      Try(file, check_whole, seen.was_stored, folder_, archive, workers, job);
  const auto turn = archive.Turn();
  std::vector<Record> same;
  if (original) same = archive.WithContent(folder_.collection, *original);
  // Somebody has stored it with other options, which is their right.
  if (!same.empty()) trouble.reset();
  if (ingested.outcome == Outcome::kHeld && same.empty()) return {};

  const std::optional<SetAside> before = SetAsideAt(archive, file.path);
  std::optional<SetAside> aside;
  if (trouble) {
    if (seen.signature == signature + kUnreadable && before &&
        before->reason == NormalText(ingested.message))
      return {};
    aside = {file.path,        folder_.collection, file.id, *trouble,
             ingested.message, UtcText(),          original};
  }
  const bool is_own = std::ranges::any_of(
      same, [&](const Record& record) { return record.current.added_as == NormalText(file.id); });
  const bool is_settled = !same.empty() || was_removed;
  std::vector<Edit> edits;
  seen.signature = signature + (is_settled                        ? ""
                                : trouble == Trouble::kUnreadable ? kUnreadable
                                                                  : terms_);
  seen.was_stored = seen.was_stored || is_own;
  NoteSeen(file.path, seen, edits);
  if (aside || before) NoteSetAside(file.path, aside, edits);
  archive.database().Commit(edits);
  if (trouble) return fmt::format("set aside {}: {}", file.path.string(), ingested.message);
  if (was_removed) return fmt::format("left alone, since it was removed: {}", file.path.string());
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

#include "indexer/watch_ingester.h"

#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "indexer/admission.h"
#include "indexer/unfinished_copy.h"
#include "indexer/whole_file.h"
#include "io/appearance.h"
#include "io/format.h"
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

constexpr const char* kRefused = " refused";

std::string ChangedReason(const FoundFile& file, const WatchedFolder& folder) {
  return fmt::format("changed after it was stored; to store the new version, run `{} --replace`",
                     AddCommand(file, folder));
}

// Marks the records that were stored from a file which is being set aside.
void DoubtWhatWasStored(Archive& archive, QuarantinedFile& aside) {
  const std::vector<Record> stored =
      FindStoredFrom(archive, aside.collection, aside.path, aside.id);
  if (!stored.empty()) aside.stored_key = stored.front().key;
  MarkSourceChanged(archive, stored);
}

struct Attempt {
  Ingested ingested;
  std::optional<Original> original;
  std::optional<QuarantineReason> trouble;
  bool was_removed = false;
  std::string start_key;
};

// Stores a file that has been read whole. `was_stored` says that an earlier state of it was.
Attempt Store(const FoundFile& file, SourceFile source, bool was_stored,
              const WatchedFolder& folder, Archive& archive, Workers& workers,
              const TaskContext& job) {
  Attempt attempt;
  IngestOptions options{folder.collection, folder.settings};
  Incoming incoming{file.id, file.path};
  const std::optional<Record> unfinished =
      FindUnfinishedCopy(archive, folder.collection, file, was_stored, source);
  if (unfinished) {
    // A person has let it in, or has renamed or corrected it, and that still holds.
    options.replace = options.not_held = true;
    incoming.id = unfinished->current.place ? unfinished->current.added_as : unfinished->id;
    if (!unfinished->current.place) options.settings = unfinished->current.settings;
  }
  attempt.start_key = StartKey(source.bytes);
  incoming.file = std::move(source);
  const auto validate = [&](const Version& version) {
    attempt.original = version.original;
    if (!archive.WithContent(folder.collection, version.original).empty()) return;
    attempt.was_removed = WasRemoved(archive, folder.collection, version.original);
    if (attempt.was_removed) Fail(ErrorKind::kConflict, "was removed");
    const std::vector<Record> holders =
        ArchiveView{&archive, folder.collection}.Under(version.added_as);
    if (holders.empty() && WasRemoved(archive, folder.collection, version.added_as)) {
      Fail(ErrorKind::kConflict, "has the id of one that was removed; to store it, run `{}`",
           AddCommand(file, folder));
    }
    // Admit deals with what is on hold.
    if (!was_stored || std::ranges::any_of(holders, &Record::held)) return;
    if (unfinished && !archive.WithContent(folder.collection, unfinished->current.original).empty())
      return;
    attempt.trouble = QuarantineReason::kChanged;
    throw Error(ErrorKind::kConflict, ChangedReason(file, folder));
  };
  const auto load = [&](std::size_t /*index*/) { return std::move(incoming); };
  const auto report = [&](std::size_t /*index*/, const Ingested& it) { attempt.ingested = it; };
  Ingest(archive, workers, {1, load, report, validate, unfinished.has_value()}, options, job);
  if (attempt.ingested.objections.AreOnlySuspected()) {
    attempt.trouble = QuarantineReason::kHeld;
    attempt.ingested.message += fmt::format(": `{} --not-held`", AddCommand(file, folder));
  }
  return attempt;
}

// What a failure says of the file. Throws it again if it says nothing.
QuarantineReason TroubleOf(ErrorKind kind, const std::string& message, bool is_of_reading) {
  using enum ErrorKind;
  if (kind == kBadInput || kind == kConflict || kind == kUsage) return QuarantineReason::kFailed;
  // A worker that was killed, or a file that cannot be had just now.
  if (kind == kInternal || (is_of_reading && (kind == kStorage || kind == kNotFound)))
    return QuarantineReason::kUnreadable;
  throw Error(kind, message);
}

}  // namespace

WatchIngester::WatchIngester(Archive archive, WatchedFolder folder, const WorkerOptions& limits)
    : archive_(std::move(archive)), folder_(std::move(folder)) {
  const Json terms =
      Json::array({folder_.prefix, folder_.collection, folder_.settings, limits.time_limit.count(),
                   limits.memory_limit_mib / 1024, MakeStamp(Kind::kSherd)});
  terms_ = " " + Sha256(AsBytes(ToText(terms))).substr(0, 16);
}

std::optional<std::string> WatchIngester::SignatureOf(const fs::path& path) const {
  std::optional<std::string> signature = StateOf(path);
  if (!signature) return std::nullopt;
  for (const std::string& name : SeenAt(archive_, path).value_or(WatchedFileState()).companions)
    *signature += ", " + StateOf(path.parent_path() / name).value_or("gone");
  return signature;
}

WatchIngester::Want WatchIngester::Wants(const FoundFile& file,
                                         const std::string& signature) const {
  if (!HasScanName(file, folder_.collection)) return Want::kNo;
  const WatchedFileState seen = SeenAt(archive_, file.path).value_or(WatchedFileState());
  if (seen.signature == signature + terms_) return Want::kNo;
  const bool is_on_hold = IsOnHold(archive_, folder_.collection, file.id);
  if (seen.signature == signature + kRefused) {
    const Objections holds = KeepInForce(archive_, seen.holds);
    if (!holds.certain.empty() || (!holds.suspected.empty() && !is_on_hold)) return Want::kNo;
  }
  if (seen.signature == signature && (seen.knows_appearance || !MayNameAppearance(file.path)))
    return Want::kNo;
  if (is_on_hold) return Want::kRefuse;
  return seen.signature == signature + kUnreadable ? Want::kAgain : Want::kYes;
}

std::string WatchIngester::Take(const FoundFile& file, const std::string& signature,
                                Archive& archive, Workers& workers, const TaskContext& job) const {
  WatchedFileState seen = SeenAt(archive, file.path).value_or(WatchedFileState());
  const auto read = [&] {
    SourceFile source = ReadWholeFile(file.path, folder_.collection, job);
    ReadAppearance(file.path, file.root, source, job);
    // Those that are missing are watched for too.
    std::vector<std::string> names = FindMissingAppearance(source);
    for (const NamedBytes& companion : source.companions) names.push_back(companion.name);
    for (std::string& name : names) name = IsUtf8(name) ? name : NormalText(name);
    // Companions that were not known have not been seen to settle.
    if (names != seen.companions &&
        !WasRemoved(archive, folder_.collection, Original::Of(source))) {
      WriteBatch edits;
      NoteSeen(file.path, {"", seen.was_stored, names}, edits);
      archive.database().Commit(edits);
    }
    if (SignatureOf(file.path) != signature) Fail(ErrorKind::kUnavailable, "is still changing");
    return source;
  };
  Attempt attempt;
  std::optional<SourceFile> source;
  try {
    source = read();
  } catch (const Error& error) {
    attempt.ingested = {OutcomeOf(error), {}, error.what(), error.kind()};
  }
  if (source)
    attempt = Store(file, std::move(*source), seen.was_stored, folder_, archive, workers, job);
  auto& [ingested, original, trouble, was_removed, start_key] = attempt;
  if (ingested.outcome == Outcome::kFailed && !trouble && !was_removed)
    trouble = TroubleOf(ingested.error, ingested.message, !source);

  const auto turn = archive.LockForWrite();
  std::vector<Record> same;
  if (original) same = archive.WithContent(folder_.collection, *original);
  // Somebody has stored it with other options, which is their right.
  // So is replacing it from elsewhere, if it was read again only for its textures.
  const bool is_as_before = seen.signature == signature;
  if (!same.empty() || is_as_before) trouble.reset();

  const std::optional<QuarantinedFile> before = SetAsideAt(archive, file.path);
  std::optional<QuarantinedFile> aside;
  if (trouble) {
    if (seen.signature == signature + kUnreadable && before &&
        before->reason == NormalText(ingested.message))
      return {};
    aside = {file.path,        folder_.collection, file.id, *trouble,
             ingested.message, UtcText(),          original};
    if (seen.was_stored && trouble != QuarantineReason::kUnreadable)
      DoubtWhatWasStored(archive, *aside);
  }
  const bool is_own = std::ranges::any_of(
      same, [&](const Record& record) { return record.current.added_as == NormalText(file.id); });
  const bool is_settled = !same.empty() || was_removed || is_as_before;
  WriteBatch edits;
  seen.signature = signature + (is_settled                                 ? ""
                                : ingested.outcome == Outcome::kHeld       ? kRefused
                                : trouble == QuarantineReason::kUnreadable ? kUnreadable
                                                                           : terms_);
  seen.knows_appearance = true;
  seen.was_stored = seen.was_stored || is_own || ingested.outcome == Outcome::kReplaced;
  seen.holds = ingested.objections;
  if (ingested.outcome == Outcome::kAdded && !same.empty())
    NoteStart(start_key, same.front(), edits);
  NoteSeen(file.path, seen, edits);
  if (aside || before) NoteSetAside(file.path, aside, edits);
  archive.database().Commit(edits);
  if (trouble) return fmt::format("set aside {}: {}", file.path.string(), ingested.message);
  if (was_removed) return fmt::format("left alone, since it was removed: {}", file.path.string());
  if (ingested.outcome == Outcome::kNotAScan)
    return fmt::format("skipped {}: {}", file.path.string(), ingested.message);
  if (ingested.outcome == Outcome::kReplaced)
    return fmt::format("completed an unfinished copy of {}", file.path.string());
  if (ingested.outcome != Outcome::kAdded && ingested.outcome != Outcome::kDuplicate) return {};
  return fmt::format("{} {}", NameOf(ingested.outcome), file.path.string());
}

void WatchIngester::Refuse(const FoundFile& file, const std::string& signature) {
  WatchedFileState seen = SeenAt(archive_, file.path).value_or(WatchedFileState());
  try {
    const Version version{
        .original = Original::Of(ReadWholeFile(file.path, folder_.collection, {})),
        .added_as = file.id};
    const auto turn = archive_.LockForWrite();
    if (!IsOnHold(archive_, folder_.collection, file.id)) return;
    seen.holds = FindObjections(archive_, folder_.collection, version, {}, false);
    NoteObjections(archive_, folder_.collection, version.original, seen.holds);
    seen.signature = signature + kRefused;
    WriteBatch edits;
    NoteSeen(file.path, seen, edits);
    archive_.database().Commit(edits);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // It may be unfinished or unreadable, and the next walk tries again.
  }
}

void WatchIngester::NoteVanished(const FoundFile& file, const std::string& signature) {
  const WatchedFileState seen = SeenAt(archive_, file.path).value_or(WatchedFileState());
  const auto size_in = [](const std::string& text) { return text.substr(0, text.find(' ')); };
  if (!seen.was_stored || signature.empty() || seen.signature.empty() ||
      size_in(signature) == size_in(seen.signature))
    return;
  const auto turn = archive_.LockForWrite();
  QuarantinedFile aside{file.path,
                        folder_.collection,
                        file.id,
                        QuarantineReason::kChanged,
                        ChangedReason(file, folder_),
                        UtcText(),
                        {},
                        true};
  DoubtWhatWasStored(archive_, aside);
  WriteBatch edits;
  NoteSetAside(file.path, aside, edits);
  archive_.database().Commit(edits);
}

void WatchIngester::NoteWalk(const std::vector<FoundFile>& found) {
  const auto turn = archive_.LockForWrite();
  const std::vector<QuarantinedFile> all = AllSetAside(archive_);
  if (all.empty()) return;
  std::set<std::string> paths;
  for (const FoundFile& file : found) paths.insert(NormalText(file.path.string()));
  WriteBatch edits;
  for (QuarantinedFile aside : all) {
    if (!aside.path.starts_with(folder_.path.string())) continue;
    const bool is_gone = !paths.contains(NormalText(aside.path));
    if (std::exchange(aside.is_gone, is_gone) != is_gone) NoteSetAside(aside.path, aside, edits);
  }
  archive_.database().Commit(edits);
}

}  // namespace ostraca

#include "indexer/watch_ingester.h"

#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <tuple>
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
#include "store/transaction.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

bool HasScanName(const FoundFile& file, const WatchedFolder& folder) {
  try {
    std::ignore =
        DetectAcceptedFormat(folder.collection, file.path.filename().string(), folder.settings);
    return !file.refusal;
  } catch (const Error&) {
    return false;
  }
}

// Appended to the stored signature of a file that was not ingested, to tell why.
constexpr const char* kUnreadable = " unreadable";
constexpr const char* kRefused = " refused";

std::optional<std::string> StatSignature(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return fmt::format("{} {}.{} {}.{}", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

// The command that stores a file under the id that the watch would give it.
std::string FormatAddCommand(const FoundFile& file, const WatchedFolder& folder) {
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

std::string FormatChangedMessage(const FoundFile& file, const WatchedFolder& folder) {
  return fmt::format("changed after it was stored; to store the new version, run `{} --replace`",
                     FormatAddCommand(file, folder));
}

// One attempt to ingest a file. The steps below fill it in, in their order.
struct Attempt {
  Archive& archive;
  const WatchedFolder& folder;
  const FoundFile& file;
  const std::string& signature;
  WatchedFileState state = LoadWatchedState(archive, file.path);  // From before the attempt.
  Ingested result;
  std::optional<Original> original;
  std::string prefix_key;
  std::optional<QuarantineReason> quarantine;
  bool was_removed = false;  // A user removed this content from the archive.
};

SourceFile ReadWithSidecars(const Attempt& attempt, const TaskContext& task) {
  const FoundFile& file = attempt.file;
  SourceFile source =
      ReadWholeFile(file.path, attempt.folder.collection, task, attempt.folder.settings);
  ReadAppearance(file.path, file.root, source, task);
  // Missing sidecars are watched too.
  std::vector<std::string> names = FindMissingAppearance(source);
  for (const NamedBytes& sidecar : source.companions) names.push_back(sidecar.name);
  for (std::string& name : names) name = IsUtf8(name) ? name : NormalText(name);
  // Recording new sidecars changes the file's signature, so it has to settle again with them.
  if (names != attempt.state.companions &&
      !WasRemoved(attempt.archive, attempt.folder.collection, Original::Of(source))) {
    Transaction transaction(attempt.archive);
    PutWatchedState(file.path, {"", attempt.state.was_stored, names}, transaction.batch());
    transaction.Commit();
  }
  return source;
}

// Throws kConflict for what only a user may do: restoring what was removed, or replacing what was
// stored, unless that is an `unfinished` copy.
void CheckNeedsNoUser(Attempt& attempt, const Version& version,
                      const std::optional<Record>& unfinished) {
  const Archive& archive = attempt.archive;
  const Collection collection = attempt.folder.collection;
  if (!archive.WithContent(collection, version.original).empty()) return;
  attempt.was_removed = WasRemoved(archive, collection, version.original);
  if (attempt.was_removed) Fail(ErrorKind::kConflict, "was removed");
  const std::vector<Record> owners =
      ArchiveView{&archive, collection}.FindAddedAs(version.added_as);
  if (owners.empty() && WasRemoved(archive, collection, version.added_as)) {
    Fail(ErrorKind::kConflict, "has the id of one that was removed; to store it, run `{}`",
         FormatAddCommand(attempt.file, attempt.folder));
  }
  // Held records are left to CheckConflicts.
  if (!attempt.state.was_stored || std::ranges::any_of(owners, &Record::held)) return;
  if (unfinished && !archive.WithContent(collection, unfinished->current.original).empty()) return;
  attempt.quarantine = QuarantineReason::kChanged;
  throw Error(ErrorKind::kConflict, FormatChangedMessage(attempt.file, attempt.folder));
}

void ExtractAndStore(Attempt& attempt, SourceFile source, Workers& workers,
                     const TaskContext& task) {
  IngestOptions options{attempt.folder.collection, attempt.folder.settings};
  Incoming incoming{attempt.file.id, attempt.file.path};
  const std::optional<Record> unfinished = FindUnfinishedCopy(
      attempt.archive, options.collection, attempt.file, attempt.state.was_stored, source);
  if (unfinished) {
    // Keep the unfinished copy's id, options and --not-held, which a user may have set.
    options.replace = options.not_held = true;
    incoming.id = unfinished->current.place ? unfinished->current.added_as : unfinished->id;
    if (!unfinished->current.place) options.settings = unfinished->current.settings;
  }
  attempt.prefix_key = ContentPrefixKey(source.bytes);
  incoming.file = std::move(source);
  const auto load = [&](std::size_t /*index*/) { return std::move(incoming); };
  const auto report = [&](std::size_t /*index*/, const Ingested& it) { attempt.result = it; };
  const auto validate = [&](const Version& version) {
    attempt.original = version.original;
    CheckNeedsNoUser(attempt, version, unfinished);
  };
  Ingest(attempt.archive, workers, {1, load, report, validate, unfinished.has_value()}, options,
         task);
  if (attempt.result.objections.AreOnlySuspected()) {
    attempt.quarantine = QuarantineReason::kHeld;
    attempt.result.message +=
        fmt::format(": `{} --not-held`", FormatAddCommand(attempt.file, attempt.folder));
  }
}

// Rethrows a failure that the file did not cause, such as a full disk.
QuarantineReason ClassifyFailure(const Ingested& failure, bool while_reading) {
  using enum ErrorKind;
  const ErrorKind kind = failure.error;
  if (kind == kBadInput || kind == kConflict || kind == kUsage) return QuarantineReason::kFailed;
  // A killed worker, or a file that is inaccessible for now.
  if (kind == kInternal || (while_reading && (kind == kStorage || kind == kNotFound)))
    return QuarantineReason::kUnreadable;
  throw Error(kind, failure.message);
}

// Commits the file's new state and quarantine entry. Returns false, and writes nothing, if the
// file is still unreadable for the same reason.
bool CommitOutcome(Attempt& attempt, const std::string& failed_suffix) {
  auto& [archive, folder, file, signature, state, result, original, prefix_key, quarantine,
         was_removed] = attempt;
  Transaction transaction(archive);
  std::vector<Record> same;
  if (original) same = archive.WithContent(folder.collection, *original);
  // A conflict needs no attention if a user has stored this content with other options, or if the
  // file is unchanged and was read again only for its textures.
  const bool is_resolved = !same.empty() || state.signature == signature;
  if (is_resolved) quarantine.reset();

  const std::optional<QuarantinedFile> old_entry = LoadQuarantined(archive, file.path);
  std::optional<QuarantinedFile> entry;
  if (quarantine) {
    if (state.signature == signature + kUnreadable && old_entry &&
        old_entry->reason == NormalText(result.message))
      return false;
    entry = {file.path,      folder.collection, file.id, *quarantine,
             result.message, UtcText(),         original};
    if (state.was_stored && quarantine != QuarantineReason::kUnreadable)
      MarkSourceChanged(archive, *entry);
  }

  state.signature = signature + (is_resolved || was_removed                    ? ""
                                 : result.outcome == Outcome::kHeld            ? kRefused
                                 : quarantine == QuarantineReason::kUnreadable ? kUnreadable
                                                                               : failed_suffix);
  state.knows_appearance = true;
  const auto has_own_id = [id = NormalText(file.id)](const Record& it) {
    return it.current.added_as == id;
  };
  if (result.outcome == Outcome::kReplaced || std::ranges::any_of(same, has_own_id))
    state.was_stored = true;
  state.holds = result.objections;
  if (result.outcome == Outcome::kAdded && !same.empty())
    PutContentPrefix(prefix_key, same.front(), transaction.batch());
  PutWatchedState(file.path, state, transaction.batch());
  if (entry || old_entry) PutQuarantined(file.path, entry, transaction.batch());
  transaction.Commit();
  return true;
}

std::string FormatLogLine(const Attempt& attempt) {
  using enum Outcome;
  const std::string path = attempt.file.path;
  const Outcome outcome = attempt.result.outcome;
  if (attempt.quarantine) return fmt::format("set aside {}: {}", path, attempt.result.message);
  if (attempt.was_removed) return "left alone, since it was removed: " + path;
  if (outcome == kNotAScan) return fmt::format("skipped {}: {}", path, attempt.result.message);
  if (outcome == kReplaced) return "completed an unfinished copy of " + path;
  if (outcome != kAdded && outcome != kDuplicate) return {};
  return fmt::format("{} {}", NameOf(outcome), path);
}

}  // namespace

WatchIngester::WatchIngester(Archive archive, WatchedFolder folder, const WorkerOptions& limits)
    : archive_(std::move(archive)), folder_(std::move(folder)) {
  const Json conditions =
      Json::array({folder_.prefix, folder_.collection, folder_.settings, limits.time_limit.count(),
                   limits.memory_limit_mib / 1024, FormatFeatureVersion(Kind::kSherd)});
  failed_suffix_ = " " + Sha256(AsBytes(ToText(conditions))).substr(0, 16);
}

std::optional<std::string> WatchIngester::ReadSignature(const fs::path& path) const {
  std::optional<std::string> signature = StatSignature(path);
  if (!signature) return std::nullopt;
  for (const std::string& name : LoadWatchedState(archive_, path).companions)
    *signature += ", " + StatSignature(path.parent_path() / name).value_or("gone");
  return signature;
}

WatchIngester::Choice WatchIngester::ShouldIngest(const FoundFile& file,
                                                  const std::string& signature) const {
  if (!HasScanName(file, folder_)) return Choice::kNo;
  const WatchedFileState state = LoadWatchedState(archive_, file.path);
  if (state.signature == signature + failed_suffix_) return Choice::kNo;
  const bool is_on_hold = IsOnHold(archive_, folder_.collection, file.id);
  if (state.signature == signature + kRefused) {
    const Objections holds = KeepInForce(archive_, state.holds);
    if (!holds.certain.empty() || (!holds.suspected.empty() && !is_on_hold)) return Choice::kNo;
  }
  if (state.signature == signature && (state.knows_appearance || !MayNameAppearance(file.path)))
    return Choice::kNo;
  if (is_on_hold) return Choice::kRefuse;
  return state.signature == signature + kUnreadable ? Choice::kRetry : Choice::kYes;
}

std::string WatchIngester::Ingest(const FoundFile& file, const std::string& signature,
                                  Archive& archive, Workers& workers,
                                  const TaskContext& task) const {
  Attempt attempt{archive, folder_, file, signature};
  SourceFile source;
  bool was_read = false;
  try {
    source = ReadWithSidecars(attempt, task);
    if (ReadSignature(file.path) != signature) Fail(ErrorKind::kUnavailable, "is still changing");
    was_read = true;
  } catch (const Error& error) {
    attempt.result = {OutcomeOf(error), {}, error.what(), error.kind()};
  }
  if (was_read) ExtractAndStore(attempt, std::move(source), workers, task);
  if (attempt.result.outcome == Outcome::kFailed && !attempt.quarantine && !attempt.was_removed)
    attempt.quarantine = ClassifyFailure(attempt.result, !was_read);
  return CommitOutcome(attempt, failed_suffix_) ? FormatLogLine(attempt) : "";
}

void WatchIngester::Refuse(const FoundFile& file, const std::string& signature) {
  WatchedFileState state = LoadWatchedState(archive_, file.path);
  try {
    const Version version{.original = Original::Of(
                              ReadWholeFile(file.path, folder_.collection, {}, folder_.settings)),
                          .added_as = file.id};
    Transaction transaction(archive_);
    if (!IsOnHold(archive_, folder_.collection, file.id)) return;
    state.holds = FindObjections(archive_, folder_.collection, version, {}, false);
    StoreObjections(archive_, folder_.collection, version.original, state.holds);
    state.signature = signature + kRefused;
    PutWatchedState(file.path, state, transaction.batch());
    transaction.Commit();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // It may be unfinished or unreadable, and the next walk tries again.
  }
}

void WatchIngester::HandleVanished(const FoundFile& file, const std::string& signature) {
  const WatchedFileState state = LoadWatchedState(archive_, file.path);
  const auto size_field = [](const std::string& text) { return text.substr(0, text.find(' ')); };
  if (!state.was_stored || signature.empty() || state.signature.empty() ||
      size_field(signature) == size_field(state.signature))
    return;
  Transaction transaction(archive_);
  QuarantinedFile entry{file.path, folder_.collection, file.id, QuarantineReason::kChanged};
  entry.reason = FormatChangedMessage(file, folder_);
  entry.since = UtcText();
  entry.is_gone = true;
  MarkSourceChanged(archive_, entry);
  PutQuarantined(file.path, entry, transaction.batch());
  transaction.Commit();
}

void WatchIngester::UpdateQuarantine(const std::vector<FoundFile>& found) {
  Transaction transaction(archive_);
  const std::vector<QuarantinedFile> all = ListQuarantined(archive_);
  if (all.empty()) return;
  std::set<std::string> paths;
  for (const FoundFile& file : found) paths.insert(NormalText(file.path.string()));
  for (QuarantinedFile entry : all) {
    if (!entry.path.starts_with(folder_.path.string())) continue;
    const bool is_gone = !paths.contains(NormalText(entry.path));
    if (std::exchange(entry.is_gone, is_gone) != is_gone)
      PutQuarantined(entry.path, entry, transaction.batch());
  }
  transaction.Commit();
}

}  // namespace ostraca

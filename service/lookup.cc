#include "service/lookup.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "indexer/reextract.h"
#include "indexer/scan_options.h"
#include "io/format.h"
#include "service/validation.h"
#include "store/curation/holds.h"

namespace ostraca {
namespace {

void RefuseStale(const Context& context, const Record& record, Artefact artefact) {
  if (!context.archive().HasValid(record, artefact))
    context.FailStale("the features of " + record.id);
}

}  // namespace

Record RecordOfFile(const ObjectRef& subject) {
  return {.id = NormalText(std::filesystem::path(subject.file.value().name).stem().string()),
          .current = {.source = subject.name}};
}

std::vector<LoadedObject> LoadFile(Workers& workers, const ObjectRef& subject,
                                   std::optional<Collection> only, const TaskContext& task,
                                   ExtractionMode mode) {
  const SourceFile& file = subject.file.value();
  std::vector<Features> parts;
  try {
    parts = workers.Extract(
        {.file = file, .collection = only, .settings = subject.settings, .mode = mode}, task);
    RequireHonoured(subject.settings, parts);
  } catch (const Error& error) {
    task.ThrowIfCancelled();
    Fail(error.kind(), "{}: {}", subject.name, error.what());
  }
  std::vector<LoadedObject> loaded;
  for (Features& features : parts) {
    Record record = RecordOfFile(subject);
    for (std::string& warning : features.extracted.findings.warnings)
      warning = ForUnstoredFile(warning);
    record.findings = features.extracted.findings;
    if (parts.size() > 1) record.id += fmt::format("-{}", loaded.size() + 1);
    loaded.push_back({record, std::move(features)});
  }
  return loaded;
}

std::optional<PrefixedId> SplitPrefix(const std::string& name) {
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    const std::string prefix = fmt::format("{}:", NameOf(collection));
    if (name.starts_with(prefix)) return PrefixedId{collection, name.substr(prefix.size())};
  }
  return std::nullopt;
}

std::vector<Record> Candidates(const Archive& archive, const std::string& name,
                               std::optional<Collection> only, Held held) {
  if (const auto split = SplitPrefix(name); split && (!only || only == split->collection)) {
    if (auto record = archive.Find(split->collection, split->id, held)) return {*record};
  }
  std::vector<Record> found;
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    if (only.value_or(collection) != collection) continue;
    if (auto record = archive.Find(collection, name, held)) found.push_back(*record);
  }
  return found;
}

Record Lookup(const Archive& archive, const std::string& name, std::optional<Collection> only,
              Held held) {
  const std::vector<Record> found = Candidates(archive, name, only, held);
  if (found.size() > 1) {
    Fail(ErrorKind::kUsage,
         "both a design and an object are called {0}; say design:{0} or object:{0}", name);
  }
  if (!found.empty()) return found.front();
  if (only != Collection::kDesigns) {
    for (const Record& sherd : archive.List(Collection::kObjects, NormalText(name) + "-", held)) {
      if (sherd.current.added_as != NormalText(name)) continue;
      Fail(ErrorKind::kNotFound, "{} is a tray; name one of its sherds, such as {}", name,
           sherd.id);
    }
  }
  Fail(ErrorKind::kNotFound, "no {} is called {}; {}", only ? NameOf(*only) : "object or design",
       name, Remedy::kListIds);
}

std::string FullName(const Record& record) {
  return fmt::format("{}:{}", NameOf(record.collection), record.id);
}

void RefuseWithheld(const Archive& archive, const Record& record, const Version& version) {
  if (IsWithheld(archive, version.original)) {
    Fail(ErrorKind::kForbidden, "the original of {} also shows a sherd that is on hold or removed",
         record.id);
  }
}

ExtractedObject LoadPart(const Context& context, const Record& record, Artefact needed) {
  RefuseStale(context, record, needed);
  return {record.current.place, record.findings,
          context.archive().features().LoadSegmentation(record.serial)};
}

SurfelPyramid LoadPyramid(const Context& context, const Record& record) {
  RefuseStale(context, record, Artefact::kShape);
  if (record.redaction.hides_surface)
    Fail(ErrorKind::kForbidden,
         "the surface of {} may show where it was found; ask an editor for it", record.id);
  SurfelPyramid pyramid = context.archive().features().LoadPyramid(record.serial);
  pyramid.MoveTo(record.redaction.Shift(pyramid.header().centre));
  return pyramid;
}

LoadedObject LoadStored(const Context& context, const ObjectRef& subject,
                        std::optional<Collection> only) {
  const Archive& archive = context.archive();
  const Record record = Lookup(archive, subject.name, only);
  const Format format = DetectFormat(record.current.original.file.name);
  if (!AgreesWithRecord(RelevantOptions(subject.settings, record.collection, format), record))
    Fail(ErrorKind::kUsage, "{} is stored with other options; {}", record.id, Remedy::kSetOptions);
  if (!archive.HasValid(record, Artefact::kPattern)) {
    const Archive whole = archive.Redacted(false);
    return {record, RecomputeStaleFeatures(whole, context.Extractors(), whole.Get(record.key),
                                           ExtractionMode::kPattern, context.task())};
  }
  LoadedObject loaded{record, {LoadPart(context, record)}};
  if (record.findings.kind != Kind::kRelief)
    loaded.features.pattern = archive.features().LoadPattern(record.serial);
  return loaded;
}

LoadedObject OnePattern(std::vector<LoadedObject> parts, const std::string& name) {
  if (parts.size() > 1) {
    Fail(ErrorKind::kBadInput, "{} is a tray of {} sherds; add it, then name one of them", name,
         parts.size());
  }
  const ScanMetadata& findings = parts.front().record.findings;
  if (findings.kind == Kind::kRelief) {
    Fail(ErrorKind::kBadInput, "{} is {}", name,
         findings.warnings.empty() || !findings.warnings.back().starts_with(kTakenForRelief)
             ? fmt::format("stored as a relief, which is not matched against designs; {}",
                           Remedy::kSetKind)
             : findings.warnings.back());
  }
  return std::move(parts.front());
}

std::vector<LoadedObject> LoadObjects(const Context& context, const ObjectRef& subject,
                                      std::optional<Collection> only) {
  Validate(subject.settings);
  if (subject.file) return LoadFile(context.Extractors(), subject, only, context.task());
  return {LoadStored(context, subject, only)};
}

}  // namespace ostraca

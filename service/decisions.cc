#include "service/decisions.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/clock.h"
#include "base/table.h"
#include "service/catalog.h"
#include "service/compare.h"
#include "service/made_with.h"
#include "service/regions.h"
#include "service/search.h"
#include "service/validation.h"
#include "store/curation/regions.h"

namespace ostraca {
namespace {

// One end of a link: a record, or a region with the record that it is on.
struct Endpoint {
  Record record;
  std::optional<SavedRegion> region;

  [[nodiscard]] std::uint64_t Key() const { return region ? region->key : record.key; }
  [[nodiscard]] bool IsInSpace() const { return region || record.findings.kind == Kind::kRelief; }
  [[nodiscard]] std::string Version() const { return record.current.original.Fingerprint(); }
  [[nodiscard]] std::string Name() const {
    return region ? kRegionPrefix + region->name : FullName(record);
  }
};

Endpoint LookUpEndpoint(const Archive& archive, const std::string& name) {
  if (std::optional<SavedRegion> region = RegionNamed(archive, name))
    return {archive.Get(region->object), region};
  return {Lookup(archive, name)};
}

// None if it has been removed.
std::optional<Endpoint> FindEndpoint(const Archive& archive, std::uint64_t key) {
  const std::optional<SavedRegion> region = FindRegion(archive, key);
  const std::optional<Record> record = archive.Find(region ? region->object : key, Held::kIncluded);
  if (!record) return std::nullopt;
  return Endpoint{*record, region};
}

void ValidatePair(const Endpoint& first, const Endpoint& second, const DecideRequest& request) {
  if (first.Key() == second.Key()) Fail(ErrorKind::kUsage, "a link needs two different ends");
  if (first.region.has_value() != second.region.has_value() ||
      (first.IsInSpace() && second.record.collection == Collection::kDesigns)) {
    Fail(ErrorKind::kUsage,
         "a link joins a sherd and a design, two objects, two designs or two regions; save a "
         "region of the relief, and link that");
  }
  if (first.IsInSpace() != second.IsInSpace() && request.relation != Relation::kMould &&
      request.relation != Relation::kVessel)
    Fail(ErrorKind::kUsage,
         "a sherd and a relief can share only a mould or a vessel; choose one as the relation");
  if (second.record.collection == Collection::kDesigns && request.relation == Relation::kVessel)
    Fail(ErrorKind::kUsage, "a design is no part of a vessel; link the two sherds");
  if (first.IsInSpace() || second.IsInSpace() ? request.pose.has_value()
                                              : request.transform.has_value())
    Fail(ErrorKind::kUsage, "regions and reliefs are placed by a transform, and sherds by a pose");
}

void EstimatePose(const Context& context, const Endpoint& first, const Endpoint& second,
                  Decision& decision) {
  const Context reader = context.For(context.caller(), context.task(), Archive::Access::kRead);
  if (reader.archive().IsStale(first.record) || reader.archive().IsStale(second.record)) return;
  if (first.region) {
    if (first.region->version != first.Version()) return;
    const SimilarResult found =
        FindSimilar(reader, {.subject = {first.Name()}, .within = {FullName(second.record)}});
    const auto hit = std::ranges::find_if(found.hits, [&](const SimilarHit& it) {
      return IsAt(*second.region, it.center, it.radius);
    });
    if (hit != found.hits.end()) decision.transform = hit->transform;
    return;
  }
  if (first.IsInSpace() || second.IsInSpace()) {
    decision.transform = Compare(reader, {{first.Name()}, {second.Name()}}).transform;
    return;
  }
  SearchRequest request{{first.Name()}, {.top = 1}, {second.Name()}};
  request.designs = first.record.collection == Collection::kDesigns;
  const SearchResult found = second.record.collection == Collection::kDesigns && !request.designs
                                 ? Identify(reader, request)
                                 : FindSherds(reader, request);
  if (!found.hits.empty()) decision.pose = found.hits.front().pose;
}

void RefuseUnseen(const std::vector<Decision>& standing, const std::vector<std::uint64_t>& seen) {
  for (const Decision& it : standing) {
    if (std::ranges::count(seen, it.number) > 0) continue;
    Fail(ErrorKind::kConflict,
         "{} has {} this meanwhile, so nothing was changed; read their decision, and then decide "
         "again",
         it.by == "unnamed" ? "somebody" : it.by, NameOf(it.ruling));
  }
}

constexpr const char* kRemoved = "(removed)";

// None if either end is on hold. A note may say where something was found, so it is for editors.
std::optional<DecisionView> MakeView(const Archive& archive, const Decision& decision) {
  DecisionView shown{decision.number, kRemoved, kRemoved, decision.ruling, decision.relation};
  shown.by = decision.by;
  shown.at = decision.at;
  if (!archive.is_redacted()) shown.note = decision.note;
  bool hides_position = false;
  for (const auto& [stored, name] :
       {std::pair(&decision.first, &shown.first), {&decision.second, &shown.second}}) {
    const std::optional<Endpoint> end = FindEndpoint(archive, stored->key);
    if (!end) continue;
    if (end->record.held) return std::nullopt;
    *name = end->Name();
    hides_position = hides_position || end->record.redaction.HidesPosition();
    shown.needs_review = shown.needs_review || end->Version() != stored->version;
  }
  if (shown.first == kRemoved || shown.second == kRemoved) return shown;
  shown.pose = decision.pose;
  shown.made_with = decision.made_with;
  // It is in the frames of the files that were looked at.
  if (!hides_position && !(archive.is_redacted() && shown.needs_review))
    shown.transform = decision.transform;
  shown.stands = IsCurrent(archive, decision);
  return shown;
}

}  // namespace

std::vector<DecisionView> DecidedOn(const Archive& archive, std::uint64_t a, std::uint64_t b) {
  std::vector<DecisionView> all;
  for (const Decision& decision : ListCurrentDecisions(archive, a, b)) {
    if (const auto shown = MakeView(archive, decision); shown && shown->stands)
      all.push_back(*shown);
  }
  return all;
}

std::vector<DecisionView> DecidedOn(const Archive& archive, std::uint64_t key) {
  std::vector<DecisionView> all;
  for (const std::uint64_t other : ListLinkedKeys(archive, key))
    std::ranges::move(DecidedOn(archive, key, other), std::back_inserter(all));
  return all;
}

bool IsConfirmed(const std::vector<DecisionView>& decisions) {
  return !IsRejected(decisions) &&
         std::ranges::count(decisions, DecisionStatus::kConfirmed, &DecisionView::ruling) > 0;
}

bool IsRejected(const std::vector<DecisionView>& decisions) {
  return std::ranges::any_of(decisions, [](const DecisionView& it) {
    return it.ruling == DecisionStatus::kRejected && it.relation == Relation::kDesign;
  });
}

DecisionView Decide(Context& context, const DecideRequest& request) {
  Archive& archive = context.archive();
  Endpoint first = LookUpEndpoint(archive, request.first);
  Endpoint second = LookUpEndpoint(archive, request.second);
  if (first.record.collection == Collection::kDesigns &&
      second.record.collection == Collection::kObjects)
    std::swap(first, second);
  Decision decision{.first = {first.Key(), first.Version()},
                    .second = {second.Key(), second.Version()},
                    .ruling = request.ruling,
                    .relation = request.relation,
                    .pose = request.pose,
                    .transform = request.transform,
                    .by = context.caller().Signature(request.by),
                    .at = UtcText(),
                    .note = ValidText("a note", request.note, kLongestNote)};
  MadeWith made_with = DescribeRun(archive);
  made_with.options = request.options;
  decision.made_with = KeepMethodOptions(made_with);
  if (request.ruling != DecisionStatus::kWithdrawn) {
    ValidatePair(first, second, request);
    if (!request.pose && !request.transform) EstimatePose(context, first, second, decision);
  }
  const auto lock = archive.LockForWrite();
  // Either may have been held or removed while it was being placed.
  for (const Endpoint& end : {first, second}) std::ignore = LookUpEndpoint(archive, end.Name());
  const std::vector<Decision> standing = ListCurrentDecisions(archive, first.Key(), second.Key());
  if (request.seen) RefuseUnseen(standing, *request.seen);
  if (request.ruling == DecisionStatus::kWithdrawn) {
    if (standing.empty())
      Fail(ErrorKind::kConflict, "nothing stands decided on {} and {}", first.Name(),
           second.Name());
    decision.relation = standing.back().relation;
  }
  return MakeView(archive, AppendDecision(archive, decision)).value();
}

DecisionsResult ListDecisions(const Context& context, const DecisionsRequest& request) {
  const Archive& archive = context.archive();
  const std::uint64_t key = request.name.empty() ? 0 : LookUpEndpoint(archive, request.name).Key();
  DecisionsResult result;
  for (const Decision& decision : LoadAllDecisions(archive)) {
    if (key != 0 && decision.first.key != key && decision.second.key != key) continue;
    const std::optional<DecisionView> shown = MakeView(archive, decision);
    if (!shown) continue;
    if (context.caller().role == Role::kRead &&
        (shown->first == kRemoved || shown->second == kRemoved))
      continue;
    if (shown->stands || !request.standing) result.decisions.push_back(*shown);
  }
  CutPage(result.decisions, request, result);
  return result;
}

NamedBytes ExportDecisions(const Context& context, const DecisionsRequest& request) {
  Table table{{"number", "first", "second", "ruling", "relation", "by", "at", "note", "stands",
               "needs_review", "x_mm", "y_mm", "turn_deg", "scale", "mirrored", "transform",
               "made_with"}};
  const std::size_t own_columns = table.headings.size();
  const CatalogAppender first(context, "first.", table);
  const CatalogAppender second(context, "second.", table);
  const auto key_of = [&](const std::string& name) {
    return name == kRemoved ? 0 : LookUpEndpoint(context.archive(), name).record.key;
  };
  for (const DecisionView& it : ListDecisions(context, request).decisions) {
    std::vector<Cell>& cells = table.rows.emplace_back(1, PlainCell(it.number));
    cells.insert(
        cells.end(),
        {{it.first}, {it.second}, PlainCell(NameOf(it.ruling)), PlainCell(NameOf(it.relation))});
    cells.insert(cells.end(),
                 {{it.by}, {it.at}, {it.note}, PlainCell(it.stands), PlainCell(it.needs_review)});
    if (const auto& pose = it.pose) {
      cells.insert(cells.end(),
                   {PlainCell(pose->x_mm), PlainCell(pose->y_mm), PlainCell(pose->turn_deg),
                    PlainCell(pose->scale), PlainCell(pose->mirrored)});
    }
    cells.resize(own_columns - 1);
    if (it.transform) {
      for (const auto& row : *it.transform)
        cells.back().text += fmt::format("[{} {} {} {}]", row[0], row[1], row[2], row[3]);
    }
    cells.push_back({it.made_with ? FormatMadeWith(*it.made_with) : ""});
    first.Append(key_of(it.first), cells);
    second.Append(key_of(it.second), cells);
  }
  return {"decisions.csv", ToBytes(ToCsvFile(table))};
}

}  // namespace ostraca

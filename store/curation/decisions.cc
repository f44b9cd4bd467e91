#include "store/curation/decisions.h"

#include <sstream>

#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kDecision = "decision/";
constexpr std::string_view kCount = "decisions";

std::string LinksOf(std::uint64_t key) { return keys::Numbered("link/", key) + "/"; }

// Two that share a paddle or a mould share a design.
bool Contradicts(const Decision& confirmed, const Decision& rejected) {
  return confirmed.ruling == DecisionStatus::kConfirmed &&
         rejected.ruling == DecisionStatus::kRejected && rejected.relation == Relation::kDesign &&
         confirmed.relation != Relation::kVessel;
}

bool TakesPlaceOf(const Decision& later, const Decision& earlier) {
  return later.ruling == DecisionStatus::kWithdrawn || later.relation == earlier.relation ||
         Contradicts(later, earlier) || Contradicts(earlier, later);
}

}  // namespace

std::vector<Decision> AllDecisions(const Archive& archive) {
  return LoadDocuments<Decision>(archive.database(), kDecision);
}

std::vector<std::uint64_t> LinkedWith(const Archive& archive, std::uint64_t key) {
  return keys::NumbersAfter(archive.database(), LinksOf(key));
}

std::vector<Decision> StandingDecisions(const Archive& archive, std::uint64_t a, std::uint64_t b) {
  std::istringstream numbers(
      archive.database().Get(ColumnFamily::kRecords, keys::Numbered(LinksOf(a), b)).value_or(""));
  std::vector<Decision> standing;
  for (std::uint64_t number = 0; numbers >> number;)
    standing.push_back(
        LoadDocument<Decision>(archive.database(), keys::Numbered(kDecision, number)).value());
  return standing;
}

Decision AppendDecision(Archive& archive, Decision decision) {
  const auto turn = archive.LockForWrite();
  decision.number = keys::NumberAt(archive.database(), kCount) + 1;
  const std::string number = keys::Number(decision.number);
  const std::uint64_t a = decision.first.key;
  const std::uint64_t b = decision.second.key;
  std::string standing;
  for (const Decision& earlier : StandingDecisions(archive, a, b)) {
    if (!TakesPlaceOf(decision, earlier)) standing += keys::Number(earlier.number) + " ";
  }
  if (decision.ruling != DecisionStatus::kWithdrawn) standing += number;
  archive.database().Commit({PutDocument(std::string(kDecision) + number, decision),
                             keys::Put(keys::Numbered(LinksOf(a), b), standing),
                             keys::Put(keys::Numbered(LinksOf(b), a), standing),
                             keys::Put(kCount, number)});
  return decision;
}

}  // namespace ostraca

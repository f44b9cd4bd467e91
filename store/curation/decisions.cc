#include "store/curation/decisions.h"

#include <sstream>

#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kDecision = "decision/";
constexpr std::string_view kCount = "decisions";

std::string LinkPrefix(std::uint64_t key) { return keys::Numbered("link/", key) + "/"; }

// Two that share a paddle or a mould share a design.
bool Contradicts(const Decision& confirmed, const Decision& rejected) {
  return confirmed.ruling == DecisionStatus::kConfirmed &&
         rejected.ruling == DecisionStatus::kRejected && rejected.relation == Relation::kDesign &&
         confirmed.relation != Relation::kVessel;
}

bool Supersedes(const Decision& later, const Decision& earlier) {
  return later.ruling == DecisionStatus::kWithdrawn || later.relation == earlier.relation ||
         Contradicts(later, earlier) || Contradicts(earlier, later);
}

}  // namespace

std::vector<Decision> LoadAllDecisions(const Archive& archive) {
  return LoadDocuments<Decision>(archive.database(), kDecision);
}

std::vector<std::uint64_t> ListLinkedKeys(const Archive& archive, std::uint64_t key) {
  return keys::NumbersAfter(archive.database(), LinkPrefix(key));
}

std::vector<Decision> ListCurrentDecisions(const Archive& archive, std::uint64_t a,
                                           std::uint64_t b) {
  std::istringstream numbers(archive.database().Get(keys::Numbered(LinkPrefix(a), b)).value_or(""));
  std::vector<Decision> current;
  for (std::uint64_t number = 0; numbers >> number;)
    current.push_back(
        LoadDocument<Decision>(archive.database(), keys::Numbered(kDecision, number)).value());
  return current;
}

Decision AppendDecision(Archive& archive, Decision decision) {
  const auto lock = archive.LockForWrite();
  decision.number = keys::NumberAt(archive.database(), kCount) + 1;
  const std::string number = keys::Number(decision.number);
  const std::uint64_t a = decision.first.key;
  const std::uint64_t b = decision.second.key;
  std::string current;
  for (const Decision& earlier : ListCurrentDecisions(archive, a, b)) {
    if (!Supersedes(decision, earlier)) current += keys::Number(earlier.number) + " ";
  }
  if (decision.ruling != DecisionStatus::kWithdrawn) current += number;
  archive.database().Commit({PutDocument(std::string(kDecision) + number, decision),
                             keys::Put(keys::Numbered(LinkPrefix(a), b), current),
                             keys::Put(keys::Numbered(LinkPrefix(b), a), current),
                             keys::Put(kCount, number)});
  return decision;
}

std::optional<bool> FindRuling(const Archive& archive, std::uint64_t a, std::uint64_t b) {
  for (const Decision& decision : ListCurrentDecisions(archive, a, b)) {
    if (decision.ruling == DecisionStatus::kConfirmed) return true;
    if (decision.relation == Relation::kDesign) return false;
  }
  return std::nullopt;
}

}  // namespace ostraca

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

}  // namespace

bool Supersedes(const Decision& later, const Decision& earlier) {
  return later.ruling == DecisionStatus::kWithdrawn || later.relation == earlier.relation ||
         Contradicts(later, earlier) || Contradicts(earlier, later);
}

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

void PutDecision(const Decision& decision, WriteBatch& edits) {
  edits.push_back(PutDocument(keys::Numbered(kDecision, decision.number), decision));
}

void PutDecisions(const Archive& archive, std::span<Decision> decisions, WriteBatch& edits) {
  std::uint64_t number = keys::NumberAt(archive.database(), kCount);
  for (Decision& decision : decisions) {
    decision.number = ++number;
    PutDecision(decision, edits);
  }
  edits.push_back(keys::Put(kCount, keys::Number(number)));
}

void PutCurrentDecisions(std::uint64_t a, std::uint64_t b, const std::vector<Decision>& current,
                         WriteBatch& edits) {
  std::string numbers;
  for (const Decision& decision : current) numbers += keys::Number(decision.number) + " ";
  edits.push_back(keys::Put(keys::Numbered(LinkPrefix(a), b), numbers));
  edits.push_back(keys::Put(keys::Numbered(LinkPrefix(b), a), numbers));
}

Decision AppendDecision(Archive& archive, Decision decision) {
  const auto lock = archive.LockForWrite();
  WriteBatch edits;
  PutDecisions(archive, {&decision, 1}, edits);
  const std::uint64_t a = decision.first.key;
  const std::uint64_t b = decision.second.key;
  std::vector<Decision> current = ListCurrentDecisions(archive, a, b);
  std::erase_if(current, [&](const Decision& earlier) { return Supersedes(decision, earlier); });
  if (decision.ruling != DecisionStatus::kWithdrawn) current.push_back(decision);
  PutCurrentDecisions(a, b, current, edits);
  archive.database().Commit(edits);
  return decision;
}

std::optional<bool> FindRuling(const Archive& archive, std::uint64_t a, std::uint64_t b,
                               Relation relation) {
  for (const Decision& decision : ListCurrentDecisions(archive, a, b)) {
    const bool is_confirmed = decision.ruling == DecisionStatus::kConfirmed;
    if (decision.relation == relation || (is_confirmed && relation == Relation::kDesign))
      return is_confirmed;
    if (Contradicts({.relation = relation}, decision)) return false;
  }
  return std::nullopt;
}

bool IsCurrent(const Archive& archive, const Decision& decision) {
  return std::ranges::count(ListCurrentDecisions(archive, decision.first.key, decision.second.key),
                            decision.number, &Decision::number) > 0;
}

Transform ToTransform(const cv::Matx33d& linear, const cv::Vec3d& shift) {
  const auto row = [&](int i) {
    return std::array{linear(i, 0), linear(i, 1), linear(i, 2), shift[i]};
  };
  return {row(0), row(1), row(2), {0, 0, 0, 1}};
}

}  // namespace ostraca

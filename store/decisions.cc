#include "store/decisions.h"

#include "store/documents.h"
#include "store/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kDecision = "decision/";
constexpr std::string_view kCount = "decisions";

std::string LinksOf(std::uint64_t key) { return keys::Numbered("link/", key) + "/"; }

std::optional<Decision> LastDecision(const Archive& archive, std::uint64_t a, std::uint64_t b) {
  const auto number = archive.database().Get(Family::kRecords, keys::Numbered(LinksOf(a), b));
  if (!number) return std::nullopt;
  return LoadDocument<Decision>(archive.database(), std::string(kDecision) + *number);
}

}  // namespace

std::vector<Decision> AllDecisions(const Archive& archive) {
  return LoadDocuments<Decision>(archive.database(), kDecision);
}

std::vector<Decision> LastDecisionsOn(const Archive& archive, std::uint64_t key) {
  std::vector<Decision> decisions;
  for (const std::uint64_t other : keys::NumbersAfter(archive.database(), LinksOf(key)))
    decisions.push_back(LastDecision(archive, key, other).value());
  return decisions;
}

std::optional<Decision> StandingDecision(const Archive& archive, std::uint64_t a, std::uint64_t b) {
  std::optional<Decision> last = LastDecision(archive, a, b);
  if (last && last->ruling == Ruling::kWithdrawn) last.reset();
  return last;
}

Decision AppendDecision(Archive& archive, Decision decision) {
  const auto turn = archive.Turn();
  decision.number =
      keys::ToNumber(archive.database().Get(Family::kRecords, kCount).value_or("0")) + 1;
  const std::string number = keys::Number(decision.number);
  const std::uint64_t a = decision.first.key;
  const std::uint64_t b = decision.second.key;
  archive.database().Commit({PutDocument(std::string(kDecision) + number, decision),
                             keys::Put(keys::Numbered(LinksOf(a), b), number),
                             keys::Put(keys::Numbered(LinksOf(b), a), number),
                             keys::Put(kCount, number)});
  return decision;
}

}  // namespace ostraca

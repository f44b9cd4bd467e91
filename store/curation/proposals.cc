#include "store/curation/proposals.h"

#include <algorithm>
#include <iterator>

#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kProposal = "proposal/";

std::string SherdPrefix(std::uint64_t sherd) { return keys::Numbered(kProposal, sherd) + "/"; }

std::string KeyOf(const Proposal& proposal) {
  return keys::Numbered(SherdPrefix(proposal.sherd), proposal.design);
}

}  // namespace

std::string InputDigest(const Record& sherd, const Record& design) {
  constexpr std::size_t kDigits = 16;
  return ExtractionDigest(sherd).substr(0, kDigits) + ExtractionDigest(design).substr(0, kDigits);
}

std::vector<Proposal> LoadAllProposals(const Archive& archive) {
  return LoadDocuments<Proposal>(archive.database(), kProposal);
}

std::vector<Proposal> LoadProposals(const Archive& archive, const std::set<std::uint64_t>& sherds) {
  std::vector<Proposal> found;
  for (const std::uint64_t sherd : sherds) {
    std::ranges::move(LoadDocuments<Proposal>(archive.database(), SherdPrefix(sherd)),
                      std::back_inserter(found));
  }
  return found;
}

std::vector<std::uint64_t> ListUnmatched(const Archive& archive) {
  return keys::NumbersAfter(archive.database(), keys::kUnmatched);
}

void StoreProposals(Archive& archive, const Record& searched, std::vector<Proposal> proposals) {
  const auto lock = archive.LockForWrite();
  const std::optional<Record> now = archive.Find(searched.key);
  if (!now || ExtractionDigest(*now) != ExtractionDigest(searched)) return;
  WriteBatch edits{keys::Erase(keys::Numbered(keys::kUnmatched, searched.key))};
  for (Proposal& proposal : proposals) {
    if (!archive.Find(proposal.sherd) || !archive.Find(proposal.design)) continue;
    if (const auto before = LoadDocument<Proposal>(archive.database(), KeyOf(proposal)))
      proposal.run = before->run;
    edits.push_back(PutDocument(KeyOf(proposal), proposal));
  }
  archive.database().Commit(edits);
}

void EraseProposals(const Archive& archive, const std::vector<Record>& records, WriteBatch& edits) {
  std::set<std::uint64_t> removed;
  for (const Record& record : records) removed.insert(record.key);
  for (const Proposal& proposal : LoadAllProposals(archive)) {
    if (removed.contains(proposal.sherd) || removed.contains(proposal.design))
      edits.push_back(keys::Erase(KeyOf(proposal)));
  }
}

}  // namespace ostraca

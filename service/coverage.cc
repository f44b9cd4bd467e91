#include "service/coverage.h"

#include <algorithm>

#include "service/catalog.h"
#include "service/lookup.h"
#include "store/upkeep/runs.h"

namespace ostraca {

std::optional<std::set<std::uint64_t>> KeysInScope(const Context& context, Collection collection,
                                                   const std::vector<std::string>& names,
                                                   const std::vector<std::string>& where) {
  std::optional<std::set<std::uint64_t>> meeting = FilterByCatalog(context, where);
  if (names.empty()) return meeting;
  std::set<std::uint64_t> keys;
  for (const std::string& name : names) {
    context.task().ThrowIfCancelled();
    const std::uint64_t key = Lookup(context.archive(), name, collection).key;
    if (!meeting || meeting->contains(key)) keys.insert(key);
  }
  return keys;
}

std::vector<Failure> RequireCoverage(const Context& context, const std::vector<Kind>& kinds,
                                     Artefact artefact, const Scope& scope) {
  const Archive& archive = context.archive();
  std::vector<Failure> left_out;
  for (const Kind kind : kinds) {
    std::vector<std::uint64_t> stale = archive.StaleKeys(kind, artefact);
    std::erase_if(stale, [&](std::uint64_t key) { return !scope.Contains(key); });
    for (const std::uint64_t key : stale) {
      if (!HasFailedToRenew(archive, key, kind))
        context.FailStale(
            fmt::format("the features of {} of the {}s to search", stale.size(), NameOf(kind)));
      left_out.push_back(
          {archive.Get(key).id, "was not searched, since its features could not be renewed"});
    }
  }
  return left_out;
}

std::vector<std::string> CoverageWarnings(const Archive& archive, const std::vector<Kind>& kinds,
                                          Artefact artefact, const std::vector<Failure>& left_out,
                                          const std::string& if_none) {
  if (!left_out.empty()) {
    return {
        fmt::format("the answer is incomplete, since the features of {}{} could not be renewed; {}",
                    left_out.front().id,
                    left_out.size() > 1 ? fmt::format(" and {} more", left_out.size() - 1) : "",
                    Remedy::kReindex)};
  }
  const auto has_any = [&](Kind kind) { return !archive.ListLive(kind, artefact, 0, 1).empty(); };
  if (std::ranges::any_of(kinds, has_any)) return {};
  return {if_none};
}

}  // namespace ostraca

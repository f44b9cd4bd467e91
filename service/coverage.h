#pragma once

// What a search covers.

#include <set>

#include "query/scope.h"
#include "service/context.h"

namespace ostraca {

// The keys of the records that are among `names` and meet `where`, either of which may be empty.
// None if both are.
[[nodiscard]] std::optional<std::set<std::uint64_t>> KeysInScope(
    const Context& context, Collection collection, const std::vector<std::string>& names,
    const std::vector<std::string>& where);

// Refuses a search that would miss records which are waiting for their `artefact` to be renewed.
// Returns those whose renewal has failed, since one bad file must not stop all searches.
[[nodiscard]] std::vector<Failure> RequireCoverage(const Context& context,
                                                   const std::vector<Kind>& kinds,
                                                   Artefact artefact, const Scope& scope);

// Says that those were left out. Failing that, it gives `if_none` if there are none to search.
[[nodiscard]] std::vector<std::string> CoverageWarnings(const Archive& archive,
                                                        const std::vector<Kind>& kinds,
                                                        Artefact artefact,
                                                        const std::vector<Failure>& left_out,
                                                        const std::string& if_none);

}  // namespace ostraca

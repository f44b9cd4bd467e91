#pragma once

#include "store/archive.h"
#include "store/made_with.h"

namespace ostraca {

struct CompareRequest;
struct DistributionRequest;
struct ReconstructRequest;
struct SearchRequest;
struct SimilarRequest;

// The program's version and the archive's weights, with no options.
[[nodiscard]] MadeWith DescribeRun(const Archive& archive);

// With the members of a request that affect its answer. A file, or a long list, is given by its
// SHA-256.
[[nodiscard]] MadeWith DescribeRun(const Archive& archive, const SearchRequest& request);
[[nodiscard]] MadeWith DescribeRun(const Archive& archive, const SimilarRequest& request);
[[nodiscard]] MadeWith DescribeRun(const Archive& archive, const CompareRequest& request);
[[nodiscard]] MadeWith DescribeRun(const Archive& archive, const ReconstructRequest& request);
[[nodiscard]] MadeWith DescribeRun(const Archive& archive, const DistributionRequest& request);

// For a decision, which outlives a removal and which everyone sees: only the options that name no
// record, catalogue value or place on the map.
[[nodiscard]] MadeWith KeepMethodOptions(MadeWith made_with);

// As one line of JSON.
[[nodiscard]] std::string FormatMadeWith(const MadeWith& made_with);

}  // namespace ostraca

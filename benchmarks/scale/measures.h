#pragma once

// Each measurement gives its part of the page, as Markdown. Each ratio is from one run.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "benchmarks/scale/collections.h"
#include "benchmarks/timing.h"

namespace ostraca {

// Some of the same results as plain numbers, by name.
using Figures = std::map<std::string, double>;

// How a search's time grows with what it searches.
struct Growth {
  std::string name;
  std::vector<double> sizes;
  std::vector<double> seconds;
  std::vector<double> right;  // The share of the first hits that are right; see QuerySet.
};

// `identify` on the real sherds against a plain template sweep.
[[nodiscard]] std::string AgainstSweep(const std::filesystem::path& data);
// The command line on the real data, against that of an `earlier` build.
[[nodiscard]] std::string AgainstRelease(const std::filesystem::path& data,
                                         const std::filesystem::path& earlier);
// The time of each everyday operation, as a command and over HTTP, on the least and the most
// sherds.
[[nodiscard]] std::string Interfaces(const Collections& made);
// The same for the main views in a browser.
[[nodiscard]] std::string Workbench(const Collections& made);
// Where the time of searches goes.
[[nodiscard]] std::string Stages(const Collections& made);
[[nodiscard]] std::vector<Growth> Growths(const Collections& made);
// Adding, the nightly reindex, memory and disk, and what a museum would need.
[[nodiscard]] std::string Costs(const Collections& made, Figures& figures);

}  // namespace ostraca

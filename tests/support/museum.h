#pragma once

// Measures searches in a museum: many labelled sherds, only some of whose designs are drawn.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "evaluation/metrics.h"
#include "service/search.h"
#include "synthetic/face.h"

namespace ostraca {

struct Museum {
  std::filesystem::path archive;
  std::map<std::string, std::string> design_of;  // By the sherd's id.
  std::vector<std::string> drawn;                // The designs that are in the archive.
  std::vector<std::string> undrawn;
  std::function<ObjectRef(const std::string& design)> as_file;

  [[nodiscard]] std::vector<std::string> SherdsOf(const std::vector<std::string>& designs) const;
};

[[nodiscard]] Bytes EncodeDepth(const SimulatedFace& face);

// Fills and reindexes a new archive with a simulated store room, and every second of its designs.
[[nodiscard]] Museum SimulateMuseum(const std::filesystem::path& archive, std::size_t designs,
                                    std::size_t sherds_of_design);

// An archive with the sherds of a table of labels. The folder has DESIGN.png at 0.1 mm a pixel.
[[nodiscard]] Museum OpenMuseum(const std::filesystem::path& archive,
                                const std::filesystem::path& labels,
                                const std::filesystem::path& drawings);

// A sherd of that store room which has a regular finish, as a depth image.
[[nodiscard]] ObjectRef SimulateRegularSherd(Finish finish, std::uint64_t seed);

// Means over the searches, apart from the counts of `match` verdicts.
struct SearchFigures {
  std::size_t searches = 0;
  double map = 0;    // The mean average precision of the hits that were asked for.
  double first = 0;  // The share whose first hit is right.
  double first_is_match = 0;
  double any_match = 0;
  std::size_t right_matches = 0;
  std::size_t wrong_matches = 0;
  std::map<std::string, double> recall_by_stage;
  double seconds = 0;  // On one thread, with the reading of the query.
  // Without what neighbours took off them, since a file or a small archive has no neighbours.
  std::vector<double> wrong_log_odds;
};

struct MuseumQuery {
  SearchRequest request;
  std::string design;  // The true one.
};

// Runs the searches side by side, each on one thread.
[[nodiscard]] SearchFigures MeasureSearches(const Museum& museum, Kind among,
                                            const std::vector<MuseumQuery>& queries);

[[nodiscard]] std::vector<MuseumQuery> DesignQueries(const Museum& museum,
                                                     const std::vector<std::string>& designs,
                                                     bool as_files, const SearchOptions& options);
// Up to `max_count`, by stored sherds of these designs.
[[nodiscard]] std::vector<MuseumQuery> SherdQueries(const Museum& museum,
                                                    const std::vector<std::string>& designs,
                                                    std::size_t max_count);

}  // namespace ostraca

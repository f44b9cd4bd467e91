// The operation that measures curves and searches against people's own answers.

#include <algorithm>
#include <filesystem>
#include <map>

#include "io/png.h"
#include "io/table.h"
#include "render/plot.h"
#include "service/service.h"
#include "service/subject.h"

namespace ostraca {
namespace {

constexpr std::size_t kDeepestRank = 20;
constexpr std::size_t kLongestPath = 2000;
constexpr std::size_t kMostRows = 200'000;

// A label may give an id, or the path of the file that it came from.
Record Labelled(const Archive& archive, Collection collection, const std::string& cell) {
  if (cell.size() > kLongestPath)
    Fail(ErrorKind::kBadInput, "has a cell too long for an id or a path");
  if (const auto record = archive.Find(collection, cell)) return *record;
  std::string path = cell;
  std::ranges::replace(path, '\\', '/');
  for (path = std::filesystem::path(path).replace_extension(); !path.empty();) {
    if (const auto record = archive.Find(collection, path)) return *record;
    path.erase(0, path.find('/') == std::string::npos ? path.size() : path.find('/') + 1);
  }
  return Lookup(archive, cell, collection);
}

// Each sherd's design.
std::map<std::string, std::string> ReadLabels(const Archive& archive, const NamedBytes& table,
                                              std::vector<Failure>& failed,
                                              const TaskContext& job) {
  std::vector<TableRow> rows;
  try {
    rows = ReadColumns(table.bytes, {{"id", "sherd", "object", "file", "scan"}, {"design"}});
    if (rows.size() > kMostRows)
      Fail(ErrorKind::kBadInput, "is past the limit of {} rows", kMostRows);
  } catch (const Error& error) {
    Fail(error.kind(), "{}: {}", table.name, error.what());
  }
  std::map<std::string, std::string> labels;
  for (const auto& [number, cells] : rows) {
    job.ThrowIfCancelled();
    if (cells[1].empty()) continue;
    try {
      const Record sherd = Labelled(archive, Collection::kObjects, cells[0]);
      const std::string design = Labelled(archive, Collection::kDesigns, cells[1]).id;
      if (sherd.findings.kind != Kind::kSherd)
        Fail(ErrorKind::kBadInput, "{} is not a sherd", sherd.id);
      if (labels.try_emplace(sherd.id, design).first->second != design) {
        Fail(ErrorKind::kBadInput, "an earlier row gives {} another design", sherd.id);
      }
    } catch (const Error& error) {
      failed.push_back({fmt::format("{} row {}", table.name, number), error.what()});
    }
  }
  return labels;
}

double AveragePrecision(const std::vector<Match>& hits, const std::vector<SherdRank>& sherds,
                        const std::string& design) {
  double sum = 0;
  int found = 0;
  for (int rank = 1; const Match& hit : hits) {
    if (std::ranges::find(sherds, hit.object, &SherdRank::id)->design == design)
      sum += 1.0 * ++found / rank;
    ++rank;
  }
  return sum / static_cast<double>(std::ranges::count(sherds, design, &SherdRank::design));
}

}  // namespace

SearchScores Service::ScoreSearches(const std::map<std::string, std::string>& labels) const {
  SearchScores scores{.cmc = std::vector<double>(kDeepestRank)};
  // The searches' own progress would hide that of the whole.
  const TaskContext quiet{.threads = job_.threads, .is_cancelled = job_.is_cancelled};
  std::vector<std::string> among;
  std::set<std::string> designs;
  for (const auto& [sherd, design] : labels) {
    job_.Report("identifying", scores.sherds.size(), labels.size());
    among.push_back("object:" + sherd);
    designs.insert(design);
    const SearchResult result =
        SearchAmong(Collection::kDesigns, {{among.back()}, {.top = kDeepestRank}}, quiet);
    SherdRank& own = scores.sherds.emplace_back(
        SherdRank{.id = sherd, .design = design, .verdict = result.verdict});
    const auto hit = std::ranges::find(result.hits, design, &Match::design);
    if (hit != result.hits.end()) own.rank = hit - result.hits.begin() + 1;
    if (result.verdict == Verdict::kMatch)
      ++(own.rank == 1 ? scores.right_matches : scores.wrong_matches);
  }
  for (std::size_t i = 0; i < kDeepestRank; ++i) {
    const auto within = [&](const SherdRank& sherd) {
      return sherd.rank.value_or(SIZE_MAX) <= i + 1;
    };
    scores.cmc[i] = static_cast<double>(std::ranges::count_if(scores.sherds, within)) /
                    static_cast<double>(labels.size());
  }
  for (std::size_t done = 0; const std::string& design : designs) {
    job_.Report("finding", done++, designs.size());
    const SearchResult result = SearchAmong(
        Collection::kObjects, {{"design:" + design}, {.top = labels.size()}, among}, quiet);
    scores.map +=
        AveragePrecision(result.hits, scores.sherds, design) / static_cast<double>(designs.size());
  }
  return scores;
}

std::vector<MaskedSherd> Service::ReadMasks(const std::vector<NamedBytes>& masks,
                                            std::vector<Failure>& failed) const {
  std::vector<MaskedSherd> sherds;
  for (const NamedBytes& mask : masks) {
    job_.ThrowIfCancelled();
    try {
      sherds.push_back(ReadMask(*this, mask));
    } catch (const Error& error) {
      failed.push_back({"mask " + mask.name, error.what()});
    }
  }
  return sherds;
}

EvaluateResult Service::Evaluate(const EvaluateRequest& request) const {
  EvaluateResult result;
  std::vector<CurveScores> all;
  for (const MaskedSherd& sherd : ReadMasks(request.masks, result.failed)) {
    result.masks.push_back(
        {sherd.id, all.emplace_back(CompareCurves(sherd.tracing.curves, sherd.truth))});
  }
  if (!all.empty()) result.curves = MeanOf(all);
  if (!request.labels) return result;
  const std::map<std::string, std::string> labels =
      ReadLabels(archive_, *request.labels, result.failed, job_);
  if (labels.empty()) {
    result.failed.push_back(
        {request.labels->name, "no row names both a stored sherd and a stored design"});
    return result;
  }
  const SearchScores& scores = result.search.emplace(ScoreSearches(labels));
  if (request.pictures) {
    const std::string figures =
        fmt::format("{} sherds; rank-1 {:.0f}%, rank-10 {:.0f}%; mAP of find {:.3f}", labels.size(),
                    100 * scores.cmc[0], 100 * scores.cmc[9], scores.map);
    result.pictures.push_back(
        {"cmc.png", EncodePng(MatchCurvePlot(
                        scores.cmc, {"Sherds whose design is found within each rank", figures}))});
  }
  return result;
}

}  // namespace ostraca

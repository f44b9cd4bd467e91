#include "service/evaluate.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <opencv2/imgproc.hpp>

#include "base/text.h"
#include "io/png.h"
#include "io/table.h"
#include "render/cmc_plot.h"
#include "render/layout.h"
#include "service/pattern_pictures.h"
#include "service/search.h"

namespace ostraca {
namespace {

Record LookUpSherd(const Archive& archive, std::string name) {
  if (const auto record = archive.Find(Collection::kObjects, name)) return *record;
  if (name.ends_with("-mask")) name.resize(name.size() - 5);
  if (const auto record = archive.Find(Collection::kObjects, name)) return *record;
  std::vector<Record> records = archive.List(Collection::kObjects);
  std::erase_if(records,
                [&](const Record& record) { return NamePart(record.id) != NormalText(name); });
  if (records.size() == 1) return records.front();
  return Lookup(archive, name, Collection::kObjects);
}

// A depth image that was not unrolled maps to its height map by a translation and a scale.
cv::Mat1b FromDepthImage(const cv::Mat1b& mask, const ExtractedObject& part) {
  const ScanMetadata& found = part.findings;
  const double mm_per_px = found.mm_per_px.value();
  const auto shift = [&](std::size_t axis) {
    return found.face.value().centre.at(axis) +
           (kHeightMapMmPerPx / 2 - found.origin_mm.at(axis)) / mm_per_px - 0.5;
  };
  const double step = kHeightMapMmPerPx / mm_per_px;
  cv::Mat1b moved;
  cv::warpAffine(mask, moved, cv::Matx23d(step, 0, shift(0), 0, step, shift(1)),
                 part.segmentation.curves.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return moved;
}

MaskedSherd ReadMask(const Context& context, const NamedBytes& mask) {
  const Record record = LookUpSherd(context.archive(), mask.name);
  const ExtractedObject part = LoadPart(context, record);
  const ScanMetadata& found = part.findings;
  if (found.kind != Kind::kSherd)
    Fail(ErrorKind::kBadInput, "is of {}, which is not a sherd", record.id);
  cv::Mat1b pixels = DecodeGreyPng(mask.bytes);
  const cv::Size own = part.segmentation.curves.size();
  if (pixels.size() != own) {
    const FilePoint& corner = found.contents.value().max;
    if (found.face.value().unrolled ||
        pixels.size() != cv::Size(cvRound(corner[0]), cvRound(corner[1]))) {
      Fail(ErrorKind::kBadInput,
           "has {} x {} pixels, but the mask that `ostraca segment {}` writes has {} x {}",
           pixels.cols, pixels.rows, record.id, own.width, own.height);
    }
    pixels = FromDepthImage(pixels, part);
  }
  // Some programs write 1 for white.
  double white = 0;
  cv::minMaxLoc(pixels, nullptr, &white);
  return {record.id, part.segmentation,
          cv::Mat1b((pixels > white / 2) & part.segmentation.height_map.mask)};
}

constexpr std::size_t kDeepestRank = 20;
constexpr std::size_t kLongestPath = 2000;
constexpr std::size_t kMaxRows = 200'000;

// A label may give an id, or the path of the file that it came from.
Record LookUpLabel(const Archive& archive, Collection collection, const std::string& cell) {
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
                                              const TaskContext& task) {
  std::vector<TableRow> rows;
  try {
    rows = ReadColumns(table.bytes, {{"id", "sherd", "object", "file", "scan"}, {"design"}});
    if (rows.size() > kMaxRows)
      Fail(ErrorKind::kBadInput, "is past the limit of {} rows", kMaxRows);
  } catch (const Error& error) {
    Fail(error.kind(), "{}: {}", table.name, error.what());
  }
  std::map<std::string, std::string> labels;
  for (const auto& [number, cells] : rows) {
    task.ThrowIfCancelled();
    if (cells[1].empty()) continue;
    try {
      const Record sherd = LookUpLabel(archive, Collection::kObjects, cells[0]);
      const std::string design = LookUpLabel(archive, Collection::kDesigns, cells[1]).id;
      if (sherd.findings.kind != Kind::kSherd)
        Fail(ErrorKind::kBadInput, "{} is not a sherd", sherd.id);
      if (labels.try_emplace(sherd.id, design).first->second != design)
        Fail(ErrorKind::kBadInput, "an earlier row gives {} another design", sherd.id);
    } catch (const Error& error) {
      failed.push_back({fmt::format("{} row {}", table.name, number), error.what()});
    }
  }
  return labels;
}

SearchScores ScoreSearches(const Context& context,
                           const std::map<std::string, std::string>& labels) {
  const TaskContext& task = context.task();
  // The searches' own progress would hide that of the whole.
  const Context quiet = context.With({.threads = task.threads, .is_cancelled = task.is_cancelled});
  SearchScores scores;
  std::vector<std::string> among;
  std::vector<std::optional<std::size_t>> ranks;
  std::map<std::string, std::size_t> sherds_by_design;
  for (const auto& [sherd, design] : labels) {
    task.Report("identifying", scores.sherds.size(), labels.size());
    among.push_back("object:" + sherd);
    ++sherds_by_design[design];
    const SearchResult result = Identify(quiet, {{among.back()}, {.top = kDeepestRank}});
    const auto hit = std::ranges::find(result.hits, design, &Match::design);
    std::optional<std::size_t>& rank = ranks.emplace_back();
    if (hit != result.hits.end() && !hit->beyond_top) rank = hit->rank;
    scores.sherds.push_back({sherd, design, rank, result.verdict});
    if (result.verdict == Verdict::kMatch)
      ++(rank == 1 ? scores.right_matches : scores.wrong_matches);
  }
  scores.cmc = CumulativeMatchCurve(ranks, kDeepestRank);
  for (std::size_t done = 0; const auto& [design, count] : sherds_by_design) {
    task.Report("finding", done++, sherds_by_design.size());
    const SearchResult result =
        FindSherds(quiet, {{"design:" + design}, {.top = labels.size()}, among});
    std::vector<bool> is_relevant;
    is_relevant.reserve(result.hits.size());
    for (const Match& hit : result.hits) is_relevant.push_back(labels.at(hit.object) == design);
    scores.map +=
        AveragePrecision(is_relevant, count) / static_cast<double>(sherds_by_design.size());
  }
  return scores;
}

}  // namespace

std::vector<MaskedSherd> ReadMasks(const Context& context, const std::vector<NamedBytes>& masks,
                                   std::vector<Failure>& failed) {
  std::vector<MaskedSherd> sherds;
  for (const NamedBytes& mask : masks) {
    context.task().ThrowIfCancelled();
    try {
      sherds.push_back(ReadMask(context, mask));
    } catch (const Error& error) {
      failed.push_back({"mask " + mask.name, error.what()});
    }
  }
  return sherds;
}

EvaluateResult Evaluate(const Context& context, const EvaluateRequest& request) {
  EvaluateResult result;
  std::vector<CurveScores> all;
  for (const MaskedSherd& sherd : ReadMasks(context, request.masks, result.failed)) {
    result.masks.push_back(
        {sherd.id, all.emplace_back(CompareCurves(sherd.segmentation.curves, sherd.truth))});
  }
  if (!all.empty()) result.curves = MeanScores(all);
  if (!request.labels) return result;
  const std::map<std::string, std::string> labels =
      ReadLabels(context.archive(), *request.labels, result.failed, context.task());
  if (labels.empty()) {
    result.failed.push_back(
        {request.labels->name, "no row names both a stored sherd and a stored design"});
    return result;
  }
  const SearchScores& scores = result.search.emplace(ScoreSearches(context, labels));
  if (request.pictures) {
    const std::string figures =
        fmt::format("{} sherds; rank-1 {:.0f}%, rank-10 {:.0f}%; mAP of find {:.3f}", labels.size(),
                    100 * scores.cmc[0], 100 * scores.cmc[9], scores.map);
    result.pictures.push_back(
        {"cmc.png", EncodePng(PlotCmc(
                        scores.cmc, {"Sherds whose design is found within each rank", figures}))});
  }
  return result;
}

}  // namespace ostraca

#include "tests/support/museum.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <tuple>

#include "base/files.h"
#include "base/parallel.h"
#include "evaluation/datasets.h"
#include "io/png.h"
#include "query/pattern/search.h"
#include "service/reindex.h"
#include "synthetic/face.h"
#include "synthetic/sketch.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kFirstSeed = 80'000'000;
constexpr std::size_t kFamilySize = 4;
const ScanOptions kScale{.mm_per_px = kSimulatedMmPerPx};

SimulatedDesign MakeDesign(std::size_t number) {
  return SimulateDesign(kFirstSeed + number / kFamilySize, number % kFamilySize);
}

NamedBytes MakeDrawing(const std::string& id) {
  const std::size_t number = std::stoul(id.substr(1));
  Random random(kFirstSeed + number);
  return {id + ".png", EncodePng(SimulateSketch(MakeDesign(number), random).drawing)};
}

ObjectRef AsFile(const NamedBytes& file, const ScanOptions& settings) {
  return {file.name, SourceFile{file.name, file.bytes}, settings};
}

// The figures of one search.
SearchFigures MeasureSearch(const Context& context, const Museum& museum, Kind among,
                            const MuseumQuery& query) {
  const Archive& archive = context.archive();
  const auto start = std::chrono::steady_clock::now();
  const LoadedObject loaded = LoadQuery(context, query.request, among);
  SearchTrace trace;
  const std::vector<Hit> hits =
      Search(archive, MakePatternQuery(archive, loaded, among, !query.request.region.empty()),
             {.except = loaded.record.key}, query.request.options, {}, &trace);
  SearchFigures figures{
      .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};

  std::set<std::uint64_t> relevant;
  const Collection collection =
      among == Kind::kDesign ? Collection::kDesigns : Collection::kObjects;
  for (const std::string& id :
       among == Kind::kDesign ? std::vector{query.design} : museum.SherdsOf({query.design})) {
    if (const auto record = archive.Find(collection, id);
        record && record->key != loaded.record.key)
      relevant.insert(record->key);
  }
  std::vector<bool> is_right;
  for (const Hit& hit : hits) {
    is_right.push_back(relevant.contains(hit.found.key));
    if (!is_right.back() && IsEvidence(hit.match.finish))
      figures.wrong_log_odds.push_back(hit.log_odds - std::min(hit.support, 0.0));
    if (ClassifyEValue(*hit.e_value) == Verdict::kMatch)
      ++(is_right.back() ? figures.right_matches : figures.wrong_matches);
  }
  figures.map = AveragePrecision(is_right, relevant.size());
  figures.any_match = figures.right_matches + figures.wrong_matches > 0 ? 1 : 0;
  figures.first = !hits.empty() && is_right.front() ? 1 : 0;
  figures.first_is_match = figures.first * figures.any_match;
  for (const auto& [stage, recall] : MeasureRecallByStage(trace, relevant))
    figures.recall_by_stage[stage] = recall;
  return figures;
}

}  // namespace

std::vector<std::string> Museum::SherdsOf(const std::vector<std::string>& designs) const {
  std::vector<std::string> sherds;
  for (const auto& [sherd, design] : design_of) {
    if (std::ranges::count(designs, design) > 0) sherds.push_back(sherd);
  }
  return sherds;
}

Bytes EncodeDepth(const SimulatedFace& face) {
  cv::Mat1w levels;
  face.height_mm.convertTo(levels, CV_16U, 1000, 30'000);
  levels.setTo(0, ~face.mask);
  return EncodePng(levels);
}

Museum SimulateMuseum(const fs::path& archive, std::size_t designs, std::size_t sherds_of_design) {
  Museum museum{.archive = archive,
                .as_file = [](const std::string& id) { return AsFile(MakeDrawing(id), kScale); }};
  std::vector<NamedBytes> drawings;
  std::vector<NamedBytes> sherds;
  for (std::size_t number = 0; number < designs; ++number) {
    const std::string id = fmt::format("d{}", number);
    (number % 2 == 0 ? museum.drawn : museum.undrawn).push_back(id);
    if (number % 2 == 0) drawings.push_back(MakeDrawing(id));
    const SimulatedDesign design = MakeDesign(number);
    Random random(2 * kFirstSeed + number);
    for (std::size_t i = 0; i < sherds_of_design; ++i) {
      const std::string sherd = fmt::format("s{:03}-{}", i, number);
      museum.design_of[sherd] = id;
      const FaceOptions options = RandomStoreRoomOptions(random);
      sherds.push_back({sherd + ".png", EncodeDepth(SimulateFace(design, options, random))});
    }
  }
  ArchiveFolder::Create(archive);
  Context context(archive, Archive::Access::kWrite, AllCores());
  AddFiles(context, drawings, {Collection::kDesigns, kScale});
  AddFiles(context, sherds, {Collection::kObjects, kScale});
  std::ignore = Reindex(context, {});
  return museum;
}

Museum OpenMuseum(const fs::path& archive, const fs::path& labels, const fs::path& drawings) {
  Museum museum{.archive = archive, .as_file = [=](const std::string& id) {
                  return AsFile({id + ".png", ReadFile(drawings / (id + ".png"))},
                                {.mm_per_px = 0.1});
                }};
  const Archive opened(archive, Archive::Access::kRead);
  std::set<std::string> designs;
  for (const auto& [sherd, design] : ReadSherdLabels(labels)) {
    museum.design_of[sherd] = design;
    designs.insert(design);
  }
  for (const std::string& id : designs)
    (opened.Find(Collection::kDesigns, id) ? museum.drawn : museum.undrawn).push_back(id);
  return museum;
}

ObjectRef SimulateRegularSherd(Finish finish, std::uint64_t seed) {
  Random random(3 * kFirstSeed + seed);
  FaceOptions options = RandomStoreRoomOptions(random);
  options.finish = finish;
  return AsFile({fmt::format("{}-{}.png", NameOf(finish), seed),
                 EncodeDepth(SimulateFace({}, options, random))},
                kScale);
}

SearchFigures MeasureSearches(const Museum& museum, Kind among,
                              const std::vector<MuseumQuery>& queries) {
  const Context host(museum.archive, Archive::Access::kRead, AllCores());
  SearchFigures all{queries.size()};
  const double share = 1 / static_cast<double>(queries.size());
  ParallelThenInOrder(AllCores(), "", queries.size(), [&](std::size_t i) {
    return [&, one = MeasureSearch(host.For({}, {}, Archive::Access::kRead), museum, among,
                                   queries[i])] {
      for (double SearchFigures::* mean :
           {&SearchFigures::map, &SearchFigures::first, &SearchFigures::first_is_match,
            &SearchFigures::any_match, &SearchFigures::seconds})
        all.*mean += share * one.*mean;
      all.right_matches += one.right_matches;
      all.wrong_matches += one.wrong_matches;
      for (const auto& [stage, recall] : one.recall_by_stage)
        all.recall_by_stage[stage] += share * recall;
      all.wrong_log_odds.insert(all.wrong_log_odds.end(), one.wrong_log_odds.begin(),
                                one.wrong_log_odds.end());
    };
  });
  return all;
}

std::vector<MuseumQuery> DesignQueries(const Museum& museum,
                                       const std::vector<std::string>& designs, bool as_files,
                                       const SearchOptions& options) {
  std::vector<MuseumQuery> queries;
  queries.reserve(designs.size());
  for (const std::string& id : designs)
    queries.push_back({{as_files ? museum.as_file(id) : ObjectRef{"design:" + id}, options}, id});
  return queries;
}

std::vector<MuseumQuery> SherdQueries(const Museum& museum, const std::vector<std::string>& designs,
                                      std::size_t max_count) {
  std::vector<MuseumQuery> queries;
  for (const std::string& id : museum.SherdsOf(designs)) {
    if (queries.size() < max_count)
      queries.push_back({{{"object:" + id}}, museum.design_of.at(id)});
  }
  return queries;
}

}  // namespace ostraca

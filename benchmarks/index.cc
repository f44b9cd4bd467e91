// benchmark-index ARCHIVE LABELS DRAWINGS, for `find` in a museum; see OpenMuseum.
// benchmark-index ARCHIVE MOTIFS, for `similar` among reliefs.
// The project's inverted lists beside FAISS's, on one thread. Each of FAISS's indexes has as many
// lists and an id selector, is wholly in memory, and probes more lists until it finds as many of
// the true nearest neighbours as ours, or has probed 20.

#include <faiss/IndexFlat.h>
#include <faiss/IndexIDMap.h>
#include <faiss/IndexIVF.h>
#include <faiss/impl/IDSelector.h>
#include <faiss/index_factory.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "benchmarks/page.h"
#include "benchmarks/timing.h"
#include "matching/surface/augmented_descriptors.h"
#include "query/pattern/shortlist.h"
#include "query/scope.h"
#include "service/marked_region.h"
#include "store/feature_indexes.h"
#include "tests/support/museum.h"
#include "tests/support/reliefs.h"

namespace ostraca {
namespace {

using Ids = std::vector<faiss::Index::idx_t>;

struct Selector final : faiss::IDSelector {
  explicit Selector(SerialFilter filter) : is_wanted(std::move(filter)) {}
  [[nodiscard]] bool is_member(idx_t id) const override { return is_wanted(SerialOf(id)); }

  SerialFilter is_wanted;
};

cv::Mat1f ToFloats(const cv::Mat& codes) {
  cv::Mat1f vectors;
  codes.convertTo(vectors, CV_32F);
  return vectors;
}

// One call of VectorIndex::Nearest, or of NearestToAny. FAISS has no such search, so it gives the
// nearest to each row, and those are merged.
struct IndexCall {
  cv::Mat1f rows;
  std::size_t k = 0;
  bool is_to_any = false;
};

// The neighbours of each row of each look-up, or of all its rows together.
using Found = std::vector<Ids>;

Found Run(const faiss::Index& index, const std::vector<IndexCall>& lookups,
          const faiss::SearchParameters* parameters) {
  Found found;
  for (const auto& [rows, k, is_to_any] : lookups) {
    Ids ids(static_cast<std::size_t>(rows.rows) * k);
    std::vector<float> similarities(ids.size());
    index.search(rows.rows, rows[0], static_cast<std::int64_t>(k), similarities.data(), ids.data(),
                 parameters);
    if (!is_to_any) {
      for (std::size_t i = 0; i < ids.size(); i += k) found.emplace_back(&ids[i], &ids[i] + k);
      continue;
    }
    std::vector<std::pair<float, VectorId>> all;
    all.reserve(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) all.emplace_back(-similarities[i], ids[i]);
    // A vector may be near to several rows, so more than `k` are sorted.
    const auto last = all.begin() + static_cast<std::ptrdiff_t>(std::min(all.size(), 20 * k));
    std::ranges::nth_element(all, last);
    all.erase(last, all.end());
    std::ranges::sort(all);
    std::set<VectorId> best;
    for (auto it = all.begin(); it != all.end() && best.size() < k; ++it) best.insert(it->second);
    found.emplace_back(best.begin(), best.end());
  }
  return found;
}

// The look-ups of some searches, and how our index did on them.
struct Workload {
  std::string name;
  std::size_t searches = 0;
  std::vector<IndexCall> lookups;
  Found ours;
  double lookup_seconds = 0;
  double search_seconds = 0;
  Found truth;

  void AddOurs(const std::vector<Neighbour>& nearest) {
    Ids& ids = ours.emplace_back();
    for (const Neighbour& it : nearest) ids.push_back(it.id);
  }

  [[nodiscard]] double Recall(const Found& found) const {
    double sum = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      const auto is_found = [&](VectorId id) { return std::ranges::count(found[i], id) > 0; };
      sum += static_cast<double>(std::ranges::count_if(truth[i], is_found)) /
             static_cast<double>(truth[i].size());
    }
    return sum / static_cast<double>(truth.size());
  }

  [[nodiscard]] std::string Row(const std::string& index, const Found& found,
                                double seconds) const {
    return fmt::format("| {} | {} | {:.3f} | {:.3f} | {:.2f} |\n", name, index, Recall(found),
                       seconds / static_cast<double>(searches),
                       (search_seconds - lookup_seconds + seconds) / search_seconds);
  }
};

// One index of an archive.
struct Subject {
  Subject(const char* archive, Kind kind, DescriptorType type)
      : context(archive, Archive::Access::kRead, {}), spec(MakeIndexSpec(kind, type)) {}

  Context context;
  IndexSpec spec;
  VectorIndex index{context.archive(), spec};
  SerialSet objects = context.archive().LiveSerials(spec.kind, spec.artefact);
  SerialFilter filter = objects;
};

Workload RunFind(const Subject& on, const char* name, const std::vector<MuseumQuery>& queries) {
  Workload work{name, queries.size()};
  for (const MuseumQuery& query : queries) {
    const Pattern pattern =
        LoadQuery(on.context, query.request, Kind::kSherd).features.pattern.value();
    work.search_seconds += MeasureSeconds([&] { return FindSherds(on.context, query.request); });
    const RetrievalOptions options =
        ChooseShortlistOptions(pattern, Kind::kSherd, on.objects.size(), {}).retrieval;
    const Codes rows = WithFlippedCopies(pattern.local_features).descriptors;
    work.lookups.push_back({ToFloats(rows), options.k});
    work.lookup_seconds += MeasureSeconds([&] {
      for (const auto& nearest :
           on.index.Nearest(rows, {options.k, options.nprobe, true}, on.filter, {}))
        work.AddOurs(nearest);
    });
  }
  return work;
}

Workload RunSimilar(const Subject& on, const std::vector<MotifLabel>& motifs) {
  Workload work{"`similar`", motifs.size()};
  for (const MotifLabel& motif : motifs) {
    const SimilarRequest request = MakeSimilarRequest(motif, {.top = 100});
    std::ignore = FindSimilar(on.context, request);
    work.search_seconds += MeasureSeconds([&] { return FindSimilar(on.context, request); });
    const auto [record, query] = ResolveQuery(request, on.context);
    const std::size_t count = 10 * request.options.top;
    for (const AugmentedDescriptors& set : DescribeAugmented(query.sides.at(0), {})) {
      if (set.type != DescriptorType::kPatches) continue;
      work.lookups.push_back({ToFloats(set.rows), count, true});
      work.lookup_seconds += MeasureSeconds(
          [&] { work.AddOurs(on.index.NearestToAny(set.rows, count, on.filter, {})); });
    }
  }
  return work;
}

std::string RunFaiss(const faiss::Index& index, const std::string& code, Selector& selector,
                     const Workload& work) {
  faiss::SearchParametersIVF parameters;
  parameters.sel = &selector;
  Found found;
  double seconds = 0;
  for (const std::size_t nprobe : {2U, 4U, 8U, 12U, 16U, 20U}) {
    parameters.nprobe = nprobe;
    seconds = MeasureSeconds([&] { found = Run(index, work.lookups, &parameters); });
    if (work.Recall(found) >= work.Recall(work.ours) - 0.005) break;
  }
  return work.Row(fmt::format("FAISS {}, {} probes", code, parameters.nprobe), found, seconds);
}

std::string Compare(const Subject& on, std::vector<Workload> workloads) {
  const Archive& archive = on.context.archive();
  Ids ids;
  cv::Mat1f vectors;
  for (const std::uint64_t serial : on.objects.List()) {
    const Vectors own = on.spec.load_vectors(archive, serial);
    ids.insert(ids.end(), own.ids.begin(), own.ids.end());
    vectors.push_back(ToFloats(own.codes));
  }
  std::string text = TableHead({"search", fmt::format("index of {} vectors", ids.size()), "recall",
                                "look-up, s", "the whole search, against ours"});
  faiss::IndexFlatIP flat(vectors.cols);
  faiss::IndexIDMap exact(&flat);
  exact.add_with_ids(vectors.rows, vectors[0], ids.data());
  for (Workload& work : workloads) {
    work.truth = Run(exact, work.lookups, nullptr);
    text += work.Row("ours", work.ours, work.lookup_seconds);
  }
  Selector selector(on.filter);
  const std::size_t lists =
      ReadQuantizer(archive, on.spec, ReadManifest(archive, on.spec)).NumLists();
  for (const std::string& code : {std::string("SQ8"), fmt::format("PQ{}np", vectors.cols / 2)}) {
    const std::unique_ptr<faiss::Index> index(faiss::index_factory(
        vectors.cols, fmt::format("IVF{},{}", lists, code).c_str(), faiss::METRIC_INNER_PRODUCT));
    dynamic_cast<faiss::IndexIVF&>(*index).cp.max_points_per_centroid = 40;
    index->train(vectors.rows, vectors[0]);
    index->add_with_ids(vectors.rows, vectors[0], ids.data());
    for (const Workload& work : workloads) text += RunFaiss(*index, code, selector, work);
  }
  return text;
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) try {
  using namespace ostraca;
  KeepLibrariesSerial();
  const std::span words(argv, static_cast<std::size_t>(argc));
  if (argc == 3) {
    const Subject on(words[1], Kind::kRelief, DescriptorType::kPatches);
    const std::vector<MotifLabel> motifs = ReadMotifLabels(words[2]);
    Publish("relief-index",
            Compare(on, {RunSimilar(
                            on, {motifs.front(), motifs.at(motifs.size() / 2), motifs.back()})}));
  } else if (argc == 4) {
    const Subject on(words[1], Kind::kSherd, DescriptorType::kPattern);
    const Museum museum = OpenMuseum(words[1], words[2], words[3]);
    Publish("sherd-index",
            Compare(on, {RunFind(on, "`find FILE`",
                                 DesignQueries(museum, {museum.undrawn.at(0), museum.undrawn.at(1)},
                                               true, {})),
                         RunFind(on, "`find SHERD`", SherdQueries(museum, museum.undrawn, 12))}));
  } else {
    fmt::print(stderr, "usage: benchmark-index ARCHIVE (LABELS DRAWINGS | MOTIFS)\n");
    return 2;
  }
} catch (const std::exception& error) {
  std::ignore = std::fputs(error.what(), stderr);
  return 1;
}

// benchmark-index ARCHIVE LABELS DRAWINGS
// The project's inverted lists beside FAISS's, on one thread, in a museum; see OpenMuseum. Each of
// FAISS's indexes has as many lists and an id selector, is wholly in memory, and probes more lists
// until it finds as many of the true nearest neighbours, or 64 of them.

#include <faiss/IndexFlat.h>
#include <faiss/IndexIVF.h>
#include <faiss/impl/IDSelector.h>
#include <faiss/index_factory.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "base/parallel.h"
#include "benchmarks/timing.h"
#include "query/pattern/shortlist.h"
#include "query/scope.h"
#include "store/feature_indexes.h"
#include "tests/support/museum.h"

namespace ostraca {
namespace {

using Ids = std::vector<faiss::Index::idx_t>;

struct Selector final : faiss::IDSelector {
  explicit Selector(SerialFilter filter) : is_wanted(std::move(filter)) {}
  [[nodiscard]] bool is_member(idx_t id) const override { return is_wanted(SerialOf(id)); }

  SerialFilter is_wanted;
};

cv::Mat1f ToFloats(const Codes& codes) {
  cv::Mat1f vectors;
  codes.convertTo(vectors, CV_32F);
  return vectors;
}

Ids FindNearest(const faiss::Index& index, const cv::Mat1f& query, std::size_t k,
                const faiss::SearchParameters* parameters = nullptr) {
  Ids ids(static_cast<std::size_t>(query.rows) * k);
  std::vector<float> similarities(ids.size());
  index.search(query.rows, query[0], static_cast<std::int64_t>(k), similarities.data(), ids.data(),
               parameters);
  return ids;
}

double Recall(const Ids& found, const Ids& truth, std::size_t k) {
  double hits = 0;
  for (std::size_t i = 0; i < truth.size(); ++i)
    hits += static_cast<double>(
        std::ranges::count(std::span(found).subspan(i / k * k, k), truth[i]) > 0);
  return hits / static_cast<double>(truth.size());
}

void Compare(const Museum& museum) {
  constexpr std::size_t kDrawings = 2;
  const Context context(museum.archive, Archive::Access::kRead, {});
  const Archive& archive = context.archive();
  const IndexSpec spec = MakeIndexSpec(Kind::kSherd, DescriptorType::kPattern);
  const std::vector<LiveObject> sherds = ListInScope(archive, Kind::kSherd, Artefact::kPattern, {});
  Ids ids;
  Codes codes;
  for (const LiveObject& sherd : sherds) {
    const Vectors own = spec.load_vectors(archive, sherd.serial);
    ids.insert(ids.end(), own.ids.begin(), own.ids.end());
    codes.push_back(own.codes);
  }
  const cv::Mat1f vectors = ToFloats(codes);

  const VectorIndex index(archive, spec);
  Selector selector(MakeSerialFilter(sherds));
  cv::Mat1f queries;
  Ids ours;
  std::size_t k = 0;
  double lookup_seconds = 0;
  double search_seconds = 0;
  for (std::size_t i = 0; i < kDrawings; ++i) {
    const SearchRequest request{museum.as_file(museum.undrawn.at(i))};
    const Pattern pattern = LoadQuery(context, request, Kind::kSherd).features.pattern.value();
    search_seconds += MeasureSeconds([&] { return FindSherds(context, request); });
    const RetrievalOptions options =
        ChooseShortlistOptions(pattern, Kind::kSherd, sherds.size(), {}).retrieval;
    const Codes rows = WithFlippedCopies(pattern.local_features).descriptors;
    k = options.k;
    std::vector<std::vector<Neighbour>> nearest;
    lookup_seconds += MeasureSeconds(
        [&] { nearest = index.Nearest(rows, {k, options.nprobe, true}, selector.is_wanted, {}); });
    for (const std::vector<Neighbour>& row : nearest) {
      for (std::size_t n = 0; n < k; ++n) ours.push_back(n < row.size() ? row[n].id : -1);
    }
    queries.push_back(ToFloats(rows));
  }
  faiss::IndexFlatIP exact(vectors.cols);
  exact.add(vectors.rows, vectors[0]);
  Ids truth = FindNearest(exact, queries, k);
  for (auto& id : truth) id = ids.at(static_cast<std::size_t>(id));

  fmt::print(
      "| {} vectors | recall of the {} nearest | look-up, s | a whole `find`, against ours "
      "|\n|---|---|---|---|\n",
      ids.size(), k);
  const auto report = [&](const std::string& name, double recall, double seconds) {
    fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} |\n", name, recall, seconds / kDrawings,
               (search_seconds - lookup_seconds + seconds) / search_seconds);
  };
  const double own_recall = Recall(ours, truth, k);
  report("ours", own_recall, lookup_seconds);
  const std::size_t lists = ReadQuantizer(archive, spec, ReadManifest(archive, spec)).NumLists();
  for (const char* code : {"SQ8", "PQ32np", "PQ16np"}) {
    const std::unique_ptr<faiss::Index> other(faiss::index_factory(
        vectors.cols, fmt::format("IVF{},{}", lists, code).c_str(), faiss::METRIC_INNER_PRODUCT));
    dynamic_cast<faiss::IndexIVF&>(*other).cp.max_points_per_centroid = 40;
    other->train(vectors.rows, vectors[0]);
    other->add_with_ids(vectors.rows, vectors[0], ids.data());
    faiss::SearchParametersIVF parameters;
    parameters.sel = &selector;
    for (const std::size_t nprobe : {4U, 6U, 8U, 12U, 16U, 24U, 32U, 64U}) {
      parameters.nprobe = nprobe;
      Ids found;
      const double seconds =
          MeasureSeconds([&] { found = FindNearest(*other, queries, k, &parameters); });
      const double recall = Recall(found, truth, k);
      if (recall < own_recall - 0.01 && nprobe < 64) continue;
      report(fmt::format("FAISS {}, {} probes", code, nprobe), recall, seconds);
      break;
    }
  }
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  if (argc != 4) {
    fmt::print(stderr, "usage: benchmark-index ARCHIVE LABELS DRAWINGS\n");
    return 2;
  }
  ostraca::KeepLibrariesSerial();
  const std::span words(argv, 4);
  ostraca::Compare(ostraca::OpenMuseum(words[1], words[2], words[3]));
}

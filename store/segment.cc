#include "store/segment.h"

#include <faiss/IndexFlat.h>
#include <faiss/IndexIDMap.h>
#include <faiss/IndexScalarQuantizer.h>
#include <faiss/impl/io.h>
#include <faiss/index_io.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace ostraca {
namespace {

using Id = faiss::Index::idx_t;

// Below this, scanning everything through BLAS is as quick as probing lists.
constexpr int kFewestToTrain = 16'000;

// A patch's place rides in its id, so that voting reads nothing but the index. From the top: the
// serial, then x and y in steps of 0.25 mm (11 bits each), the turn (8) and the scale (3).
constexpr float kStepMm = 0.25F;
constexpr float kTurnStep = 2 * std::numbers::pi_v<float> / 256;

Id Pack(std::uint64_t serial, const Patch& patch) {
  const auto steps = [](float mm) { return std::clamp(cvRound(mm / kStepMm), 0, 2047); };
  Id id = static_cast<Id>(serial) * 2048 + steps(patch.x_mm);
  id = id * 2048 + steps(patch.y_mm);
  id = id * 256 + static_cast<std::uint8_t>(cvRound(patch.turn_rad / kTurnStep));
  return id * 8 + std::clamp(cvRound(std::log(patch.scale) / std::log(kPatchScaleStep)) + 4, 0, 7);
}

Neighbour Unpack(Id id, float similarity) {
  const auto take = [&id](Id values) {
    return static_cast<float>(std::exchange(id, id / values) % values);
  };
  Neighbour neighbour{.similarity = similarity};
  neighbour.patch.scale = std::pow(kPatchScaleStep, take(8) - 4);
  neighbour.patch.turn_rad = take(256) * kTurnStep;
  neighbour.patch.y_mm = take(2048) * kStepMm;
  neighbour.patch.x_mm = take(2048) * kStepMm;
  neighbour.serial = static_cast<std::uint64_t>(id);
  return neighbour;
}

std::unique_ptr<faiss::Index> FlatIndex() {
  auto index = std::make_unique<faiss::IndexIDMap>(new faiss::IndexFlatIP(kDescriptorSize));
  index->own_fields = true;
  return index;
}

std::unique_ptr<faiss::Index> TrainedIndex(const cv::Mat1f& sample, double total) {
  const auto lists = static_cast<std::size_t>(std::min(2 * std::sqrt(total), sample.rows / 40.0));
  auto index = std::make_unique<faiss::IndexIVFScalarQuantizer>(
      new faiss::IndexFlatIP(kDescriptorSize), kDescriptorSize, lists,
      faiss::ScalarQuantizer::QT_8bit_uniform, faiss::METRIC_INNER_PRODUCT, false);
  index->own_fields = true;
  index->cp.niter = 6;
  index->nprobe = 6;
  index->train(sample.rows, sample[0]);
  return index;
}

}  // namespace

Segment::Segment(const std::vector<std::uint64_t>& serials,
                 const std::function<Patches(std::uint64_t)>& load, bool may_train) {
  constexpr std::size_t kMostSampled = 300;
  const std::size_t stride = serials.size() / kMostSampled + 1;
  cv::Mat1f sample;
  for (std::size_t i = 0; may_train && i < serials.size(); i += stride) {
    sample.push_back(load(serials[i]).Vectors());
  }
  index_ = sample.rows < kFewestToTrain
               ? FlatIndex()
               : TrainedIndex(sample, sample.rows * static_cast<double>(stride));
  for (const std::uint64_t serial : serials) {
    const Patches patches = load(serial);
    std::vector<Id> ids;
    ids.reserve(patches.places.size());
    for (const Patch& patch : patches.places) ids.push_back(Pack(serial, patch));
    if (!ids.empty()) index_->add_with_ids(std::ssize(ids), patches.Vectors()[0], ids.data());
  }
}

Segment::Segment(Bytes stored) {
  faiss::VectorIOReader reader;
  reader.data = std::move(stored);
  index_.reset(faiss::read_index(&reader));
}

Segment::Segment(Segment&&) noexcept = default;
Segment& Segment::operator=(Segment&&) noexcept = default;
Segment::~Segment() = default;

Bytes Segment::ToStored() const {
  faiss::VectorIOWriter writer;
  faiss::write_index(index_.get(), &writer);
  return std::move(writer.data);
}

std::vector<std::vector<Neighbour>> Segment::Nearest(const cv::Mat1f& vectors, int count) const {
  const auto rows = static_cast<std::size_t>(vectors.rows);
  const auto columns = static_cast<std::size_t>(count);
  std::vector<Id> ids(rows * columns, -1);
  std::vector<float> similarities(ids.size());
  if (index_->ntotal > 0) {
    index_->search(vectors.rows, vectors[0], count, similarities.data(), ids.data());
  }
  std::vector<std::vector<Neighbour>> nearest(rows);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] >= 0) nearest[i / columns].push_back(Unpack(ids[i], similarities[i]));
  }
  return nearest;
}

}  // namespace ostraca

#include "store/index/vector_index.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <utility>

#include "base/files.h"
#include "store/feature_indexes.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

bool AcceptAll(std::uint64_t /*serial*/) { return true; }

struct IndexFixture {
  // Stores patterns of random descriptors, each with its keypoint at (its row, 300).
  void Add(int patterns, int keypoints) {
    for (int i = 0; i < patterns; ++i) {
      Pattern pattern;
      random.WhiteNoise({kDescriptorSize, keypoints})
          .convertTo(pattern.local_features.descriptors, CV_8S, 35);
      for (int row = 0; row < keypoints; ++row)
        pattern.local_features.keypoints.push_back({static_cast<float>(row), 300, -1, 1.15F});
      const Features features{{.findings = {.kind = Kind::kSherd}}, pattern};
      records.push_back(archive.Store({{{.id = std::to_string(records.size())}, features}}).at(0));
    }
    UpdateIndexes(archive, Collection::kObjects, CompactionMode::kQuick, {});
  }

  void CheckEachFindsItself() const {
    const VectorIndex index(archive, spec);
    for (const Record& record : records) {
      const Neighbour best =
          index
              .Nearest(
                  archive.features().LoadPattern(record.serial).local_features.descriptors.row(5),
                  {3}, AcceptAll, {})
              .at(0)
              .at(0);
      CHECK(SerialOf(best.id) == record.serial);
      CHECK(UnpackKeypoint(best.id).At() == cv::Point2f(5, 300));
      CHECK(std::cos(UnpackKeypoint(best.id).rotation_rad + 1) > 0.999);
      CHECK(UnpackKeypoint(best.id).scale == doctest::Approx(1.15));
    }
  }

  [[nodiscard]] std::vector<fs::path> Files() const {
    std::vector<fs::path> files;
    for (const fs::path& path : fs::recursive_directory_iterator(folder / "index")) {
      if (fs::is_regular_file(path) && path.parent_path().parent_path().filename() == "object")
        files.push_back(path);
    }
    return files;
  }

  IndexSpec spec = MakeIndexSpec(Kind::kSherd, DescriptorType::kPattern);
  Scratch folder;
  Archive archive{(ArchiveFolder::Create(folder.path()), folder.path()), Archive::Access::kWrite};
  Random random{1};
  std::vector<Record> records;
};

}  // namespace

TEST_CASE_FIXTURE(IndexFixture,
                  "vectors are found while unindexed, in flat segments and in trained ones") {
  Add(3, 10);
  CHECK(Files().empty());
  CheckEachFindsItself();
  Add(20, 10);
  CHECK(Files().size() == 1);
  CheckEachFindsItself();
  Add(50, 400);
  Add(17, 10);
  Add(2, 10);
  CHECK(Files().size() == 2);
  CheckEachFindsItself();
}

TEST_CASE_FIXTURE(IndexFixture,
                  "a damaged or lost segment costs time only, and a thorough update repairs it") {
  Add(20, 10);
  const fs::path file = Files().at(0);
  const Bytes sound = ReadFile(file);
  SUBCASE("damaged") { WriteFile(file, Bytes(sound.size(), 7)); }
  SUBCASE("damaged in a list") {
    Bytes flipped = sound;
    flipped[flipped.size() / 2] ^= 1U;
    WriteFile(file, flipped);
  }
  SUBCASE("cut short") { WriteFile(file, ByteView(sound).first(sound.size() - 8)); }
  SUBCASE("lost") { fs::remove_all(folder / "index"); }
  CheckEachFindsItself();
  UpdateIndexes(archive, Collection::kObjects, CompactionMode::kThorough, {});
  CHECK(ReadFile(file) == sound);
}

TEST_CASE_FIXTURE(IndexFixture, "the nightly update repairs the damage that a search has met") {
  Add(20, 10);
  const fs::path file = Files().at(0);
  const Bytes sound = ReadFile(file);
  Bytes flipped = sound;
  flipped.back() ^= 1U;
  WriteFile(file, flipped);
  CheckEachFindsItself();
  UpdateIndexes(archive, Collection::kObjects, CompactionMode::kNightly, {});
  CHECK(ReadFile(file) == sound);
}

TEST_CASE("a list whose numbers fit in six bits takes less room, and comes back exactly") {
  Random random(1);
  const auto stored_bytes = [&](int least, int most) {
    Codes codes(203, kDescriptorSize);
    for (std::int8_t& code : codes) code = static_cast<std::int8_t>(random.Between(least, most));
    SegmentWriter writer(kDescriptorSize, 1);
    for (int row = 0; row < codes.rows; ++row) writer.Add(0, row, codes[row]);
    const Bytes stored = std::move(writer).Finish();
    const Scratch folder;
    for (const IndexSegment& segment :
         {IndexSegment(stored), IndexSegment::Open(folder.Write("segment", stored)).value()}) {
      IndexSegment::Buffer buffer;
      const ListView list = segment.Read(0, buffer).value();
      CHECK(list.ids.back() == 202);
      CHECK(cv::norm(list.panels.bytes, PackedCodes::Of(codes).bytes, cv::NORM_INF) == 0);
    }
    return stored.size();
  };
  CHECK(stored_bytes(-32, 32) - stored_bytes(-32, 31) == 208 * kDescriptorSize / 4);
  CHECK(stored_bytes(-33, 31) == stored_bytes(-128, 127));
}

TEST_CASE("nothing is taken from a segment whose last list is damaged") {
  const auto filled = [](std::int8_t value) {
    SegmentWriter writer(kDescriptorSize, 2);
    const std::vector<std::int8_t> vector(kDescriptorSize, value);
    for (const std::size_t list : {0U, 1U}) writer.Add(list, value, vector.data());
    return writer;
  };
  Bytes stored = filled(1).Finish();
  stored.back() ^= 1U;
  const Scratch folder;
  SegmentWriter writer = filled(2);
  CHECK_FALSE(
      writer.AddFrom(IndexSegment::Open(folder.Write("segment", stored)).value(), AcceptAll));
  CHECK(std::move(writer).Finish() == filled(2).Finish());
}

TEST_CASE_FIXTURE(IndexFixture, "an update that is cancelled leaves the index whole") {
  Add(17, 10);
  Add(16, 10);
  const Features features{{.findings = {.kind = Kind::kSherd}}, Pattern()};
  archive.Store({{{.id = "last"}, features}});
  CHECK_REFUSED(UpdateIndexes(archive, Collection::kObjects, CompactionMode::kQuick,
                              {.is_cancelled = [] { return true; }}),
                "interrupted");
  CheckEachFindsItself();
}

TEST_CASE_FIXTURE(IndexFixture,
                  "a filter applies before the nearest are taken, in every sort of segment") {
  Add(50, 400);
  Add(17, 400);
  Add(2, 10);
  const VectorIndex index(archive, spec);
  const Codes query = archive.features().LoadPattern(records[0].serial).local_features.descriptors;
  for (const std::size_t wanted : {7U, 55U, 68U}) {
    const auto is_wanted = [&](std::uint64_t serial) { return serial == records[wanted].serial; };
    const std::vector<Neighbour> nearest = index.Nearest(query, {3}, is_wanted, {}).at(0);
    CHECK(nearest.size() == 3);
    for (const Neighbour& neighbour : nearest) CHECK(is_wanted(SerialOf(neighbour.id)));
  }
}

TEST_CASE_FIXTURE(IndexFixture, "recall against brute force rises with nprobe, to exact results") {
  constexpr std::size_t kCount = 10;
  Add(50, 400);
  Add(17, 100);
  Add(2, 10);
  Vectors all;
  for (const Record& record : records) {
    const Vectors own = spec.load_vectors(archive, record.serial);
    all.ids.insert(all.ids.end(), own.ids.begin(), own.ids.end());
    all.codes.push_back(own.codes);
  }
  // Noisy copies of stored vectors, so that each has one true match among unrelated neighbours.
  Codes query;
  for (int row = 0; row < all.codes.rows; row += 109) {
    Codes noise;
    random.WhiteNoise({kDescriptorSize, 1}).convertTo(noise, CV_8S, 10);
    query.push_back(Codes(all.codes.row(row) + noise));
  }
  std::vector<std::vector<VectorId>> exact(static_cast<std::size_t>(query.rows));
  for (int row = 0; std::vector<VectorId> & ids : exact) {
    std::vector<std::pair<int, VectorId>> ranked;
    ranked.reserve(all.ids.size());
    for (int stored = 0; const VectorId id : all.ids)
      ranked.emplace_back(
          -std::inner_product(query[row], query[row] + query.cols, all.codes[stored++], 0), id);
    std::ranges::partial_sort(ranked, ranked.begin() + kCount);
    for (std::size_t i = 0; i < kCount; ++i) ids.push_back(ranked[i].second);
    ++row;
  }
  const VectorIndex index(archive, spec);
  // The fraction of the true k nearest that are returned.
  const auto recall = [&](std::size_t k, std::size_t nprobe) {
    const auto found = index.Nearest(query, {k, nprobe}, AcceptAll, {});
    std::ptrdiff_t hits = 0;
    for (std::size_t row = 0; row < exact.size(); ++row) {
      for (std::size_t rank = 0; rank < k; ++rank)
        hits += std::ranges::count(found.at(row), exact[row][rank], &Neighbour::id);
    }
    return static_cast<double>(hits) / static_cast<double>(k * exact.size());
  };
  const std::size_t lists = ReadQuantizer(archive, spec, ReadManifest(archive, spec)).NumLists();
  REQUIRE(lists > 300);
  CHECK(recall(1, 8) > 0.9);
  CHECK(recall(kCount, 1) < recall(kCount, 8));
  CHECK(recall(kCount, 8) < recall(kCount, 64));
  CHECK(recall(kCount, lists) == 1);
}

TEST_CASE_FIXTURE(IndexFixture, "AssignPaired probes the same lists as Assign") {
  Add(50, 400);
  const VectorIndex index(archive, spec);
  const Codes query =
      WithFlippedCopies(archive.features().LoadPattern(records[3].serial).local_features)
          .descriptors;
  const auto answer = [&](std::size_t nprobe, bool is_paired) {
    std::vector<VectorId> ids;
    for (const auto& row : index.Nearest(query, {5, nprobe, is_paired}, AcceptAll, {}))
      std::ranges::transform(row, std::back_inserter(ids), &Neighbour::id);
    return ids;
  };
  CHECK(answer(2, true) == answer(2, false));
  CHECK(answer(2, true) != answer(8, true));
}

TEST_CASE_FIXTURE(IndexFixture,
                  "answers are the same however the vectors are divided among files and threads") {
  Add(50, 400);
  Add(17, 100);
  const IndexManifest before = ReadManifest(archive, spec);
  REQUIRE(before.shards.size() == 2);
  const Codes query = archive.features().LoadPattern(records[60].serial).local_features.descriptors;
  cv::Mat1s wide;
  query.convertTo(wide, CV_16S);
  const auto answer = [&](int threads) {
    const VectorIndex index(archive, spec);
    const auto is_wanted = [&](std::uint64_t serial) { return serial <= records[66].serial; };
    auto rows = index.Nearest(query, {20}, is_wanted, {threads});
    rows.push_back(index.NearestToAny(wide, 300, is_wanted, {threads}));
    std::vector<VectorId> ids;
    for (const auto& row : rows)
      std::ranges::transform(row, std::back_inserter(ids), &Neighbour::id);
    return ids;
  };
  const std::vector<VectorId> divided = answer(1);
  CHECK(divided.size() == 100 * 20 + 300);
  Add(17, 10);
  const IndexManifest after = ReadManifest(archive, spec);
  REQUIRE(after.shards.size() == 1);
  REQUIRE(after.codebook == before.codebook);
  CHECK(answer(3) == divided);
  fs::remove_all(folder / "index");
  archive.segment_cache().Forget(spec.name, after.shards[0].sha256);
  CHECK(answer(2) == divided);
}

TEST_CASE_FIXTURE(IndexFixture,
                  "the index is trained as it grows, and again when a small one is purged") {
  const auto lists = [&] {
    return ReadQuantizer(archive, spec, ReadManifest(archive, spec)).NumLists();
  };
  Add(17, 400);
  CHECK(lists() == 1);
  Add(17, 400);
  const std::size_t first = lists();
  CHECK(first > 100);
  Add(17, 400);
  CHECK(lists() == first);
  Add(20, 400);
  CHECK(lists() > first);
  CheckEachFindsItself();

  const std::string trained = ReadManifest(archive, spec).codebook;
  archive.Remove({records.begin() + 50, records.end()});
  records.resize(50);
  // Its segment may have been rewritten before the purge comes.
  UpdateIndexes(archive, Collection::kObjects, CompactionMode::kNightly, {});
  REQUIRE(ReadManifest(archive, spec).codebook == trained);
  UpdateIndexes(archive, Collection::kObjects, CompactionMode::kPurge, {});
  CHECK(ReadManifest(archive, spec).codebook != trained);
  for (const fs::path& open : fs::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    const std::string file = fs::read_symlink(open, closed);
    CHECK_FALSE((file.find("/index/") != std::string::npos && file.ends_with("(deleted)")));
  }
  CheckEachFindsItself();
}

TEST_CASE_FIXTURE(IndexFixture, "a nightly or thorough update drops what was removed") {
  CompactionMode mode = CompactionMode::kNightly;
  SUBCASE("nightly") {}
  SUBCASE("thorough") { mode = CompactionMode::kThorough; }
  Add(40, 10);
  const std::uintmax_t before = fs::file_size(Files().at(0));
  archive.Remove({records.begin() + 20, records.end()});
  records.resize(20);
  UpdateIndexes(archive, Collection::kObjects, mode, {});
  CHECK(fs::file_size(Files().at(0)) < before * 6 / 10);
  CheckEachFindsItself();
}

}  // namespace ostraca

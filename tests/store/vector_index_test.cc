#include "store/index/vector_index.h"

#include <filesystem>

#include "base/files.h"
#include "store/index/compactor.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr IndexSpec kShelf{Kind::kSherd, DescriptorType::kPattern};

struct Indexed {
  // Stores patterns of random patches, each of which lies at (its row, 300).
  void Add(int patterns, int patches) {
    for (int i = 0; i < patterns; ++i) {
      Pattern pattern;
      random.WhiteNoise({kDescriptorSize, patches})
          .convertTo(pattern.patches.descriptors, CV_8S, 35);
      for (int row = 0; row < patches; ++row)
        pattern.patches.places.push_back({static_cast<float>(row), 300, -1, 1.15F});
      const Features features{{.findings = {.kind = Kind::kSherd}}, pattern};
      records.push_back(archive.Store({{{.id = std::to_string(records.size())}, features}}).at(0));
    }
    UpdateIndexes(archive, Collection::kObjects, CompactionMode::kQuick, {});
  }

  void CheckEachFindsItself() const {
    const VectorIndex index(archive, kShelf);
    for (const Record& record : records) {
      const Neighbour best =
          index
              .Nearest(archive.features().LoadPattern(record.serial).patches.descriptors.row(5),
                       {3}, [](std::uint64_t) { return true; }, {})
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

  Scratch folder;
  Archive archive{(ArchiveFolder::Create(folder.path()), folder.path()), Archive::Access::kWrite};
  Random random{1};
  std::vector<Record> records;
};

}  // namespace

TEST_CASE_FIXTURE(Indexed, "patches are found in the tail, in flat shards and in trained ones") {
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

TEST_CASE_FIXTURE(Indexed,
                  "a damaged or lost shard costs time only, and a thorough update mends it") {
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

TEST_CASE_FIXTURE(Indexed, "the nightly update mends the damage that a search has met") {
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

TEST_CASE("nothing is taken from a shard whose last list is damaged") {
  const auto filled = [](std::int8_t value) {
    ShardWriter writer(kDescriptorSize, 2);
    const std::vector<std::int8_t> vector(kDescriptorSize, value);
    for (const std::size_t list : {0U, 1U}) writer.Add(list, value, vector.data());
    return writer;
  };
  Bytes stored = filled(1).Finish();
  stored.back() ^= 1U;
  const Scratch folder;
  ShardWriter writer = filled(2);
  CHECK_FALSE(writer.AddFrom(Shard::Open(folder.Write("shard", stored)).value(),
                             [](std::uint64_t) { return true; }));
  CHECK(std::move(writer).Finish() == filled(2).Finish());
}

TEST_CASE_FIXTURE(Indexed, "an update that is cancelled leaves the index whole") {
  Add(17, 10);
  Add(16, 10);
  const Features features{{.findings = {.kind = Kind::kSherd}}, Pattern()};
  archive.Store({{{.id = "last"}, features}});
  CHECK_REFUSED(UpdateIndexes(archive, Collection::kObjects, CompactionMode::kQuick,
                              {.is_cancelled = [] { return true; }}),
                "interrupted");
  CheckEachFindsItself();
}

TEST_CASE_FIXTURE(Indexed,
                  "a filter applies before the nearest are taken, in every sort of shard") {
  Add(50, 400);
  Add(17, 400);
  Add(2, 10);
  const VectorIndex index(archive, kShelf);
  const Codes query = archive.features().LoadPattern(records[0].serial).patches.descriptors;
  for (const std::size_t wanted : {7U, 55U, 68U}) {
    const auto is_wanted = [&](std::uint64_t serial) { return serial == records[wanted].serial; };
    const std::vector<Neighbour> nearest = index.Nearest(query, {3}, is_wanted, {}).at(0);
    CHECK(nearest.size() == 3);
    for (const Neighbour& neighbour : nearest) CHECK(is_wanted(SerialOf(neighbour.id)));
  }
}

TEST_CASE_FIXTURE(Indexed, "patches that are taken both ways find the same by the shorter sum") {
  Add(50, 400);
  const VectorIndex index(archive, kShelf);
  const Codes query =
      WithFlippedCopies(archive.features().LoadPattern(records[3].serial).patches).descriptors;
  const auto answer = [&](std::size_t nprobe, bool is_paired) {
    std::vector<VectorId> ids;
    for (const auto& row :
         index.Nearest(query, {5, nprobe, is_paired}, [](std::uint64_t) { return true; }, {}))
      std::ranges::transform(row, std::back_inserter(ids), &Neighbour::id);
    return ids;
  };
  CHECK(answer(2, true) == answer(2, false));
  CHECK(answer(2, true) != answer(8, true));
}

TEST_CASE_FIXTURE(Indexed,
                  "answers are the same however the vectors are divided among files and threads") {
  Add(50, 400);
  Add(17, 100);
  const IndexManifest before = ReadManifest(archive, kShelf);
  REQUIRE(before.shards.size() == 2);
  const Codes query = archive.features().LoadPattern(records[60].serial).patches.descriptors;
  cv::Mat1s wide;
  query.convertTo(wide, CV_16S);
  const auto answer = [&](int threads) {
    const VectorIndex index(archive, kShelf);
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
  const IndexManifest after = ReadManifest(archive, kShelf);
  REQUIRE(after.shards.size() == 1);
  REQUIRE(after.codebook == before.codebook);
  CHECK(answer(3) == divided);
  fs::remove_all(folder / "index");
  archive.shards().Forget(kShelf.Name(), after.shards[0].sha256);
  CHECK(answer(2) == divided);
}

TEST_CASE_FIXTURE(Indexed,
                  "the index is trained as it grows, and again when a small one is purged") {
  const auto lists = [&] {
    return ReadCodebook(archive, kShelf, ReadManifest(archive, kShelf)).Lists();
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

  const std::string trained = ReadManifest(archive, kShelf).codebook;
  archive.Remove({records.begin() + 50, records.end()});
  records.resize(50);
  // Its shard may have been rewritten before the purge comes.
  UpdateIndexes(archive, Collection::kObjects, CompactionMode::kNightly, {});
  REQUIRE(ReadManifest(archive, kShelf).codebook == trained);
  UpdateIndexes(archive, Collection::kObjects, CompactionMode::kPurge, {});
  CHECK(ReadManifest(archive, kShelf).codebook != trained);
  for (const fs::path& open : fs::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    const std::string file = fs::read_symlink(open, closed);
    CHECK_FALSE((file.find("/index/") != std::string::npos && file.ends_with("(deleted)")));
  }
  CheckEachFindsItself();
}

TEST_CASE_FIXTURE(Indexed, "a nightly or thorough update drops what was removed") {
  CompactionMode care = CompactionMode::kNightly;
  SUBCASE("nightly") {}
  SUBCASE("thorough") { care = CompactionMode::kThorough; }
  Add(40, 10);
  const std::uintmax_t before = fs::file_size(Files().at(0));
  archive.Remove({records.begin() + 20, records.end()});
  records.resize(20);
  UpdateIndexes(archive, Collection::kObjects, care, {});
  CHECK(fs::file_size(Files().at(0)) < before * 6 / 10);
  CheckEachFindsItself();
}

}  // namespace ostraca

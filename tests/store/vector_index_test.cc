#include "store/vector_index.h"

#include <filesystem>

#include "base/files.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Care = VectorIndex::Care;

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
    VectorIndex::Update(archive, Collection::kObjects, Care::kQuick, {});
  }

  void CheckEachFindsItself() const {
    const VectorIndex index(archive, {Kind::kSherd, Content::kPattern});
    for (const Record& record : records) {
      const Neighbour best =
          index
              .Nearest(archive.features().LoadPattern(record.serial).patches.Vectors().row(5), 3,
                       [](std::uint64_t) { return true; }, {})
              .at(0)
              .at(0);
      CHECK(SerialOf(best.id) == record.serial);
      CHECK(PatchOf(best.id).At() == cv::Point2f(5, 300));
      CHECK(std::cos(PatchOf(best.id).turn_rad + 1) > 0.999);
      CHECK(PatchOf(best.id).scale == doctest::Approx(1.15));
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
  SUBCASE("lost") { fs::remove_all(folder / "index"); }
  CheckEachFindsItself();
  VectorIndex::Update(archive, Collection::kObjects, Care::kThorough, {});
  CHECK(ReadFile(file) == sound);
}

TEST_CASE_FIXTURE(Indexed, "an update that is cancelled leaves the index whole") {
  Add(17, 10);
  Add(16, 10);
  const Features features{{.findings = {.kind = Kind::kSherd}}, Pattern()};
  archive.Store({{{.id = "last"}, features}});
  CHECK_REFUSED(VectorIndex::Update(archive, Collection::kObjects, Care::kQuick,
                                    {.is_cancelled = [] { return true; }}),
                "interrupted");
  CheckEachFindsItself();
}

TEST_CASE_FIXTURE(Indexed,
                  "a filter applies before the nearest are taken, in every sort of shard") {
  Add(50, 400);
  Add(17, 10);
  Add(2, 10);
  const VectorIndex index(archive, {Kind::kSherd, Content::kPattern});
  const cv::Mat1f query = archive.features().LoadPattern(records[0].serial).patches.Vectors();
  for (const std::size_t wanted : {7U, 55U, 68U}) {
    const auto is_wanted = [&](std::uint64_t serial) { return serial == records[wanted].serial; };
    const std::vector<Neighbour> nearest = index.Nearest(query, 3, is_wanted, {}).at(0);
    CHECK(nearest.size() == 3);
    for (const Neighbour& neighbour : nearest) CHECK(is_wanted(SerialOf(neighbour.id)));
  }
}

TEST_CASE_FIXTURE(Indexed, "a thorough update drops what was removed") {
  Add(40, 10);
  const std::uintmax_t before = fs::file_size(Files().at(0));
  archive.Remove({records.begin() + 20, records.end()});
  records.resize(20);
  VectorIndex::Update(archive, Collection::kObjects, Care::kThorough, {});
  CHECK(fs::file_size(Files().at(0)) < before * 6 / 10);
  CheckEachFindsItself();
}

}  // namespace ostraca

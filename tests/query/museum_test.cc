// Floors for each stage of the searches, in a small simulated store room. `benchmark-museum` has
// the figures at full size.

#include "tests/support/museum.h"

#include "service/objects.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

const Museum& StoreRoom() {
  static const Scratch kFolder;
  static const Museum kMuseum = SimulateMuseum(kFolder.path(), 32, 9);
  return kMuseum;
}

}  // namespace

TEST_CASE("each stage keeps most of a drawing's worn sherds") {
  const Museum& museum = StoreRoom();
  const SearchFigures file = MeasureSearches(
      museum, Kind::kSherd, DesignQueries(museum, museum.undrawn, true, {.top = 24}));
  CHECK(file.recall_by_stage.at("retrieve") > 0.95);
  CHECK(file.recall_by_stage.at("verify") > 0.9);
  CHECK(file.map > 0.7);
  const SearchFigures stored = MeasureSearches(
      museum, Kind::kSherd, DesignQueries(museum, museum.drawn, false, {.top = 24}));
  CHECK(stored.recall_by_stage.at("graph") > 0.95);
  CHECK(stored.map > 0.75);
}

TEST_CASE("most worn sherds are identified, and a relative's drawing is seldom a match") {
  const Museum& museum = StoreRoom();
  const SearchFigures drawn =
      MeasureSearches(museum, Kind::kDesign, SherdQueries(museum, museum.drawn, 144));
  CHECK(drawn.first > 0.85);
  CHECK(drawn.first_is_match > 0.6);
  CHECK(
      MeasureSearches(museum, Kind::kDesign, SherdQueries(museum, museum.undrawn, 144)).any_match <
      0.1);
}

TEST_CASE("a regular finish is named, and matches neither a design nor its like") {
  const Scratch folder;
  ArchiveFolder::Create(folder.path());
  std::vector<MuseumQuery> files;
  std::vector<MuseumQuery> stored;
  int named = 0;
  {
    Context context(folder.path(), Archive::Access::kWrite, AllCores());
    for (int i = 0; i < 40; ++i) {
      const auto finish = static_cast<Finish>(1 + i % (kFinishes - 1));
      const ObjectRef file = SimulateRegularSherd(finish, static_cast<std::uint64_t>(i));
      const std::string id =
          AddFiles(context, {{file.name, file.file->bytes}}, {.settings = file.settings})
              .at(0)
              .objects.at(0)
              .id;
      named += ShowObject(context, {id}).finish == finish ? 1 : 0;
      files.push_back({{file}});
      stored.push_back({{{id}}});
    }
  }
  CHECK(named >= 28);
  CHECK(MeasureSearches(StoreRoom(), Kind::kDesign, files).any_match < 0.051);
  CHECK(MeasureSearches({folder.path()}, Kind::kSherd, stored).any_match < 0.051);
}

}  // namespace ostraca

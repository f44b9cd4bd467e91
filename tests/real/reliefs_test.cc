#include "tests/support/reliefs.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/files.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {

namespace fs = std::filesystem;

TEST_CASE("museum meshes are reliefs at any size, and their repeated motifs find each other") {
  const char* const data = std::getenv("OSTRACA_TEST_DATA");
  if (data == nullptr || !fs::exists(fs::path(data) / "reliefs")) {
    MESSAGE("SKIPPED: no real data");
    return;
  }
  const fs::path folder = fs::path(data) / "reliefs";
  std::vector<NamedBytes> files;
  for (const char* name : {"lintel.ply", "huntsmen.ply", "strangford_shield.ply", "tablet_s264.ply",
                           "corbel_599.ply", "corbel_601.ply"}) {
    files.push_back({name, ReadFile(folder / "meshes" / name)});
  }
  const Scratch scratch;
  ArchiveFolder::Create(scratch.path());
  Context context(scratch.path(), Archive::Access::kWrite, AllCores());
  for (const AddedFile& file : AddFiles(context, files, {}))
    CHECK(file.objects.at(0).kind == Kind::kRelief);

  for (const char* motif : {"beaded_volute", "palmette", "teardrop_leaf", "hand_with_leash"}) {
    std::vector<MotifLabel> others = ReadMotifLabels(folder / "motifs.csv");
    std::erase_if(others, [&](const MotifLabel& it) { return it.motif != motif; });
    const MotifLabel marked = others.back();
    others.pop_back();
    INFO(std::string(motif));
    CHECK(AveragePrecision(FindRanks(FindSimilar(context, MakeSimilarRequest(marked)).hits, marked,
                                     others)) >= 0.75);
  }

  INFO("the beast's face on each of two corbels finds the other first");
  std::vector<MotifLabel> faces = ReadMotifLabels(folder / "motifs.csv");
  std::erase_if(faces, [](const MotifLabel& it) { return it.motif != "corbel_beast_face"; });
  REQUIRE(faces.size() == 2);
  REQUIRE(faces[0].object != faces[1].object);
  CHECK(IsOn(FindSimilar(context, MakeSimilarRequest(faces[0])).hits.at(0), faces[1]));
  CHECK(IsOn(FindSimilar(context, MakeSimilarRequest(faces[1])).hits.at(0), faces[0]));
}

}  // namespace ostraca

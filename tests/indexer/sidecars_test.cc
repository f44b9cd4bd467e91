// A mesh's materials and textures are part of its original.

#include <filesystem>

#include "io/appearance.h"
#include "io/readers.h"
#include "tests/support/daemon.h"
#include "tests/support/forms.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

struct TexturedFixture : CliFixture {
  TexturedFixture() {
    std::string obj = "mtllib my pot.mtl\r\n";
    for (const auto& [x, y, z] : ReadSurface({"r.ply", SmallRelief(0).bytes}).points)
      obj += fmt::format("v {} {} {}\r\n", x, y, z);
    Write("in/pot/a.obj", AsBytes(obj));
  }

  void WriteMaterial() const {
    Write("in/pot/my pot.mtl", AsBytes("newmtl clay\r\nmap_Kd -s 1 1 1 ..\\maps\\Clay.JPG\r\nbump "
                                       "-bm 0.5 C:\\Users\\scan\\bump map.bmp\r\n"));
    Write("in/maps/clay.jpg", AsBytes("colours"));
    Write("in/pot/bump map.bmp", AsBytes("bumps"));
  }

  [[nodiscard]] Texts StoredSidecars() const {
    return Each(Ask({"show", "pot/a"})["current"]["original"]["companions"], "name");
  }

  const Texts all{"my pot.mtl", "../maps/Clay.JPG", "bump map.bmp"};
};

}  // namespace

TEST_CASE_FIXTURE(TexturedFixture,
                  "an OBJ's materials and textures are kept, backed up and removed with it") {
  WriteMaterial();
  CHECK(Ask({"add", "in", "--kind", "relief"})["files"].dump().find("not kept") ==
        std::string::npos);
  REQUIRE(StoredSidecars() == all);
  fs::remove_all(*this / "in");
  CHECK(Daemon(*this).Get("/api/originals/pot/a?companion=../maps/Clay.JPG").body == "colours");
  Ask({"backup", "backups"});
  CHECK(FindFilesContaining(*this / "backups", "colours").size() == 1);
  Ask({"remove", "pot/a"});
  CHECK(FindFilesContaining(*this / "archive", "colours").empty());
}

TEST_CASE_FIXTURE(TexturedFixture, "missing sidecars are reported, and stored when they arrive") {
  CHECK_HAS(Run({"add", "in"}).err, "not kept: my pot.mtl");
  SUBCASE("added again") {
    WriteMaterial();
    CHECK(Ask({"add", "in"})["unchanged"] == 1);
  }
  SUBCASE("watched") {
    const Daemon daemon(*this, "watch = {settle_seconds = 0.1, walk_seconds = 0.5}",
                        {"--watch", "in"});
    WriteMaterial();
    CHECK(Eventually([&] { return StoredSidecars().size() == 3; }));
  }
  CHECK(StoredSidecars().size() == 3);
  CHECK(Ask({"show", "pot/a"})["missing_companions"].empty());

  // A texture that is replaced is kept beside the new one.
  Write("in/maps/clay.jpg", AsBytes("other tones"));
  Ask({"add", "in"});
  for (const char* bytes : {"colours", "other tones"})
    CHECK(FindFilesContaining(*this / "archive/originals", bytes).size() == 1);
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(TexturedFixture, "nothing is taken from beyond the folder that was named") {
  WriteMaterial();
  Ask({"add", "in/pot", "--prefix", "pot"});
  CHECK(Ask({"show", "pot/a"})["missing_companions"] == Json{"../maps/Clay.JPG"});
  CHECK(FindFilesContaining(*this / "archive", "colours").empty());
}

TEST_CASE_FIXTURE(CliFixture, "a glTF's outside images are kept") {
  const SourceFile model = MeshForms(ClearSherd(1, 0).surface).at(9).file;
  Json gltf = Json::parse(AsText(model.bytes));
  gltf["images"] = {{{"uri", "textures/base%20colour.jpg"}},
                    {{"uri", "data:image/png;base64," + ToBase64(DesignFile(0).bytes)}}};
  Write(model.companions.at(0).name, model.companions.at(0).bytes);
  Write("textures/base colour.jpg", AsBytes("colours"));
  Ask({"add", Write("a.gltf", AsBytes(gltf.dump()))});
  CHECK(Ask({"show", "a"})["current"]["original"]["companions"][1]["name"] ==
        "textures/base colour.jpg");
}

TEST_CASE("materials and textures are named in many ways") {
  CHECK(ListAppearance("a.obj",
                       AsBytes("# mtllib no.mtl\n mtllib \"a.mtl\" b c.MTL\nmtllib scan.xyz\n")) ==
        Texts{"a.mtl", "b c.MTL"});
  CHECK(
      ListAppearance(
          "m/a.mtl",
          AsBytes("newmtl x.png\nmap_Kd -clamp on -imfchan r my a.png\nKd 1 1 1\nnorm ./b.tga")) ==
      Texts{"m/my a.png", "m/b.tga"});
  CHECK(ListAppearance("a.ply", AsBytes("ply\ncomment TextureFile a.jpg\nend_header\n")) ==
        Texts{"a.jpg"});
}

}  // namespace ostraca

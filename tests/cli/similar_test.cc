#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "io/png.h"
#include "io/readers.h"
#include "io/writers.h"
#include "synthetic/relief.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE("similar reliefs, from the command line") {
  const CliFixture fixture;
  const SimulatedRelief first = SimulateRelief({BaseShape::kLamp, {{2}}, 5000}, 1);
  const SimulatedRelief second =
      SimulateRelief({BaseShape::kLamp, {{3}, {2, {}, 0.9, true}}, 5000}, 2);
  fixture.Write("lamps/a.ply", EncodePly(first.surface));
  fixture.Write("lamps/b.ply", EncodePly(second.surface));
  CHECK_HAS(fixture.Run({"add", "lamps"}).out, "b  (relief)");

  const std::string at = fmt::format("--at={:.1f}", fmt::join(first.planted[0].centre, ","));
  const std::vector<std::string> search{"similar", "a", at,      "--radius", "19.5",
                                        "--top",   "2", "--out", "out"};
  const Json result = fixture.Ask(search);
  const Json& hit = result["hits"][0];
  const cv::Vec3d truth(second.planted[1].centre.data());
  CHECK(hit["object"] == "b");
  CHECK(hit["mirrored"] == true);
  CHECK(cv::norm(cv::Vec3d(hit["center"].get<FilePoint>().data()) - truth) < 3);

  INFO("the mesh of a hit lies on its object, and is wound outwards");
  const RawSurface mesh = ReadSurface({"hit.ply", ReadFile(fixture / "out/a-01-b.ply")});
  const auto from_truth = [&](const FilePoint& point) {
    return cv::norm(cv::Vec3d(point.data()) - truth);
  };
  CHECK(from_truth(std::ranges::min(mesh.points, {}, from_truth)) < 0.5);
  CHECK(WindingDirection(mesh)[2] < -0.5);

  INFO("only stated units put a scale bar in millimetres");
  const auto has_true_bar = [&] {
    Texts words = search;
    words.insert(words.end(), {"--figure", "hits.pdf"});
    fixture.Ask(words);
    return fixture.Shell("pdftotext hits.pdf - | grep -q '[0-9] mm'").status == 0;
  };
  CHECK_FALSE(has_true_bar());
  fixture.Ask({"set", "b", "--units", "mm"});
  CHECK(has_true_bar());

  INFO("there is a limit to the examples");
  Texts too_many = search;
  for (int i = 0; i < 17; ++i) too_many.insert(too_many.end(), {"--unlike", "b@0,0,0,9"});
  const Finished refused = fixture.Run(too_many);
  CHECK(refused.status == 2);
  CHECK_HAS(refused.err, "16");

  INFO("a point may be typed with decimal commas");
  std::string typed = at;
  std::ranges::replace(typed, ',', ';');
  std::ranges::replace(typed, '.', ',');
  CHECK(fixture.Ask({"similar", "a", typed, "--radius", "19,5"})["hits"][0]["center"] ==
        hit["center"]);
  CHECK(fixture.Run({"similar", "a", "--at=1,5,2,5,3,5", "--radius", "9"}).status == 2);
  CHECK(fixture.Run({"similar", "a", at}).status == 2);

  fixture.Write("marked.txt", AsBytes("1 0.5 0.5 0.5\n"));
  CHECK_HAS(fixture.Run({"similar", "a", "--vertices", "marked.txt"}).err, "marked.txt: line 1");
  CHECK(fixture.Ask({"show", "a", "--analysis", "--out", "out"})["pictures"] ==
        Json{"out/a-relief.png", "out/a-salient.png", "out/a-segments.png"});

  INFO("what is removed is not found, and the rest still is");
  fixture.Write("c.ply", EncodePly(SimulateRelief({BaseShape::kLamp, {{3}}, 5000}, 3).surface));
  fixture.Ask({"add", "c.ply"});
  const std::vector<std::string> others{"similar", "a", at, "--radius", "19.5", "--others"};
  CHECK(Each(fixture.Ask(others)["hits"], "object").at(0) == "b");
  fixture.Ask({"remove", "b"});
  const Texts found = Each(fixture.Ask(others)["hits"], "object");
  CHECK(found.at(0) == "c");
  CHECK(std::ranges::count(found, "b") == 0);
}

}  // namespace ostraca

// `compare`, and the casts that the night proposes.

#include <algorithm>

#include "base/files.h"
#include "io/png.h"
#include "io/readers.h"
#include "io/writers.h"
#include "synthetic/relief.h"
#include "tests/support/casts.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

// A lamp in millimetres; a flawed, broken cast of it at 0.87 of its size, in metres; and a lamp of
// the same shape with other motifs.
struct LampsFixture : CliFixture {
  LampsFixture() {
    Write("lamp.ply", EncodePly(lamp.surface));
    Write("cast.ply", EncodePly(Moved(cast.surface, cv::Matx33d::eye() * 0.001, {3, 0, 0})));
    Write("other.ply",
          EncodePly(SimulateRelief({BaseShape::kLamp, {{5}, {6}}, 20'000}, 2).surface));
    Ask({"add", "lamp.ply", "other.ply", "--kind", "relief", "--units", "mm"});
    Ask({"add", "cast.ply", "--kind", "relief"});
  }

  SimulatedRelief lamp = SimulateRelief({BaseShape::kLamp, {{2}, {3}}, 20'000}, 1);
  SimulatedCast cast = SimulateCast(lamp.surface, {.size = 0.87, .lost = 0.15}, 1);
};

double Distance(const Json& point, const FilePoint& other) {
  return cv::norm(cv::Vec3d(point.get<FilePoint>().data()) - cv::Vec3d(other.data()));
}

}  // namespace

TEST_CASE_FIXTURE(LampsFixture, "a cast is compared with its original, proposed, and linked") {
  const Json unstated = Ask({"compare", "lamp", "cast"});
  CHECK(unstated["verdict"] == "match");
  CHECK(unstated["size_ratio"].is_null());
  CHECK_HAS(unstated["warnings"][0], "the units of cast are not stated");

  INFO("units cancel, and the flaw comes first");
  Ask({"set", "cast", "--units", "m"});
  const Json result = Ask({"compare", "lamp", "cast", "--out", "out"});
  CHECK(std::abs(result["size_ratio"].get<double>() - 0.87) < 0.003);
  CHECK(std::abs(1 / Ask({"compare", "cast", "lamp"})["size_ratio"].get<double>() - 0.87) < 0.003);
  CHECK(Distance(result["differences"][0]["center"], cast.flaw) < cast.flaw_radius);
  CHECK(result["differences"][0]["depth"].get<double>() ==
        doctest::Approx(cast.flaw_radius / 3).epsilon(0.2));
  CHECK(DecodeGreyPng(ReadFile(path() / "out/lamp-cast-comparison.png")).cols > 2400);
  const RawSurface map = ReadSurface({"map.ply", ReadFile(path() / "out/lamp-cast-deviation.ply")});
  CHECK(std::ranges::any_of(map.points,
                            [&](const FilePoint& it) { return Distance(it, cast.flaw) < 0.3; }));

  INFO("an object is the same as itself, and as its file");
  const Json same = Ask({"compare", "lamp", "lamp.ply", "--units", "mm", "--kind", "relief"});
  CHECK(same["size_ratio"].get<double>() == doctest::Approx(1).epsilon(1e-4));
  CHECK(same["differences"].empty());

  INFO("the same shape is not the same mould");
  const Json unrelated = Ask({"compare", "lamp", "other", "--out", "none"});
  CHECK(unrelated["verdict"] == "none");
  CHECK(unrelated["size_ratio"].is_null());
  CHECK(unrelated["pictures"].empty());
  CHECK_HAS(Run({"compare", "lamp", "other"}).err, "do not match");

  const Json proposals = Ask({"reindex"})["proposals"];
  REQUIRE(proposals.size() == 1);
  CHECK(proposals[0]["object"] == "cast");
  CHECK(proposals[0]["other"] == "lamp");
  CHECK(proposals[0]["relation"] == "mould");
  CHECK_HAS(Run({"proposals"}).out, "mould");
  Ask({"hold", "lamp"});
  CHECK(Ask({"proposals"})["total"] == 0);
  CHECK(Run({"compare", "cast", "lamp"}).status == 1);
  Ask({"hold", "--release", "lamp"});
  Ask({"reindex"});
  CHECK(Ask({"proposals"})["total"] == 1);

  const Json link = Ask({"confirm", "lamp", "cast", "--relation", "mould"});
  CHECK(link["transform"] == result["transform"]);
  CHECK(Ask({"compare", "cast", "lamp"})["decisions"] == Json::array({link}));
  CHECK(Ask({"proposals"})["total"] == 0);
}

TEST_CASE_FIXTURE(CachedFixture, "two regions are compared, and a relief is linked to no design") {
  Ask({"region", "save", "left", "r0", "--at=12,12,0", "--radius", "9"});
  const Json result = Ask({"compare", "region:left", "r0@36,12,0,9"});
  CHECK(result["verdict"] == "match");
  CHECK(result["scale"].get<double>() == doctest::Approx(1).epsilon(0.003));
  CHECK(result["transform"][0][3].get<double>() == doctest::Approx(24).epsilon(0.01));
  CHECK(Run({"compare", "r0@1,2,3", "r0"}).status == 2);
  CHECK(Run({"compare", "r0", "r0", "--units", "m"}).status == 2);
  CHECK(Run({"compare", "r0", "d0"}).status == 1);
  CHECK(Run({"confirm", "d0", "r0"}).status == 2);
  CHECK(Run({"confirm", "r0", "region:left"}).status == 2);

  INFO("decisions serve as examples");
  Ask({"region", "save", "right", "r0", "--at=36,12,0", "--radius", "9"});
  Ask({"confirm", "left", "right"});
  CHECK(Ask({"similar", "left", "--decided"})["hits"] ==
        Ask({"similar", "left", "--like", "r0@36,12,0,9"})["hits"]);
  CHECK(Ask({"similar", "left", "--decided"})["hits"] != Ask({"similar", "left"})["hits"]);
  CHECK(Run({"similar", "r0", "--decided"}).status == 2);
}

TEST_CASE_FIXTURE(CliFixture,
                  "two sherds of a cracked paddle share a mark, and of a whole one do not") {
  for (const bool is_cracked : {true, false}) {
    for (const NamedBytes& file : SimulatePaddlePair(4, is_cracked, 0.3))
      Write("scans/" + file.name, file.bytes);
  }
  Write("scans/s1.ply", SherdFile(1).bytes);
  Ask({"add", "scans"});
  const Json undrawn = Ask({"compare", "cracked4a", "cracked4b"});
  CHECK(undrawn["marks"].empty());
  CHECK_HAS(undrawn["warnings"][0], "not among the drawings");

  Write("d4.png", DesignFile(4).bytes);
  Ask({"design", "add", "d4.png", "--mm-per-px", "0.25"});
  const Json cracked = Ask({"compare", "cracked4a", "cracked4b", "--out", "out"});
  CHECK(cracked["design"] == "d4");
  CHECK(cracked["marks"].size() == 1);
  CHECK(cracked["pictures"] == Json{"out/cracked4a-cracked4b-comparison.png"});
  const Json whole = Ask({"compare", "whole4a", "whole4b"});
  CHECK(whole["verdict"] == "match");
  CHECK(whole["marks"].empty());
  CHECK(Ask({"compare", "whole4a", "s1"})["verdict"] == "none");
}

}  // namespace ostraca

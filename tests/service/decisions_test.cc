// People's decisions, and the proposals that await them.

#include <opencv2/core.hpp>

#include "io/png.h"
#include "service/reindex.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE_FIXTURE(
    CachedFixture,
    "a decision keeps its pose, relation, author and note, and the history only grows") {
  const Json hit = Ask({"identify", "s1"})["hits"][0];
  const Json first =
      Ask({"confirm", "d1", "s1", "--relation", "paddle", "--by", "curator", "--note", "=crack"});
  CHECK(first["first"] == "object:s1");
  CHECK(first["pose"] == hit["pose"]);
  CHECK(Ask({"identify", "s1"})["hits"][0]["decisions"][0] == first);
  CHECK(Ask({"find", "d1"})["hits"][0]["decisions"][0]["relation"] == "paddle");
  CHECK(Ask({"show", "d1"})["decisions"] == Json::array({first}));

  Ask({"reject", "s1", "d1"});
  const Json rejected = Ask({"identify", "s1"});
  CHECK(rejected["hits"][0]["decisions"][0]["ruling"] == "rejected");
  CHECK(rejected["verdict"] == "none");
  Ask({"withdraw", "s1", "d1"});
  CHECK(Ask({"identify", "s1"})["hits"][0] == hit);
  CHECK(Run({"withdraw", "s1", "d1"}).status == 1);

  const Json own =
      Ask({"confirm", "s0", "s2", "--relation", "vessel", "--pose=-3,5;4;90", "--mirror"});
  CHECK(own["pose"] ==
        Json{{"x_mm", -3.5}, {"y_mm", 4}, {"turn_deg", 90}, {"scale", 1}, {"mirrored", true}});
  CHECK(Ask({"find", "s2", "--among", "s0"})["hits"][0]["decisions"][0] == own);
  Ask({"reindex", "--all"});
  Ask({"rename", "s1", "moved"});
  CHECK(Each(Ask({"decisions", "moved"})["decisions"], "ruling") ==
        Texts{"confirmed", "rejected", "withdrawn"});
  CHECK(Ask({"decisions", "--standing"})["decisions"] == Json::array({own}));
  CHECK_HAS(Run({"decisions", "--csv"}).out,
            fmt::format("1,object:moved,design:d1,confirmed,paddle,curator,{},'=crack,false,false,",
                        first["at"].get<std::string>()));

  Ask({"add", Write("new/s0.ply", SherdFile(0, 1).bytes), "--replace"});
  CHECK(Ask({"decisions", "s0"})["decisions"][0]["needs_review"] == true);
  for (const Texts& words : std::vector<Texts>{{"confirm", "d0", "d1", "--relation", "vessel"},
                                               {"confirm", "s0", "s0"},
                                               {"confirm", "s0", "r0"},
                                               {"confirm", "s0", "d0", "--relation", "vessel"}})
    CHECK(Run(words).status == 2);
}

TEST_CASE_FIXTURE(CachedFixture, "a pair may share its design and not its paddle") {
  const auto standing = [&] {
    return Each(Ask({"identify", "s1"})["hits"][0]["decisions"], "relation");
  };
  Ask({"confirm", "s1", "d1"});
  Ask({"reject", "s1", "d1", "--relation", "paddle"});
  CHECK(standing() == Texts{"design", "paddle"});
  CHECK_HAS(Run({"identify", "s1"}).out, "paddle rejected");
  CHECK(Ask({"identify", "s1"})["verdict"] == "match");
  Ask({"reject", "s1", "d1"});
  CHECK(standing() == Texts{"paddle", "design"});
  Ask({"confirm", "s1", "d1", "--relation", "paddle"});
  CHECK(standing() == Texts{"paddle"});
}

TEST_CASE_FIXTURE(CachedFixture,
                  "two saved regions are linked by their transform, which their searches show") {
  Ask({"region", "save", "left", "r0", "--at=12,12,0.5", "--radius", "8"});
  Ask({"region", "save", "right", "r0", "--at=36,12,0.5", "--radius", "8"});
  CHECK(Run({"region", "save", "left", "r0", "--at=36,12,0", "--radius", "8"}).status == 1);
  const Json link = Ask({"confirm", "region:left", "right", "--relation", "mould"});
  CHECK(link["transform"][0][3].get<double>() == doctest::Approx(24).epsilon(0.03));
  CHECK(Ask({"similar", "region:right", "--top", "1"})["hits"][0]["decisions"][0] == link);
  CHECK_HAS(Run({"region", "remove", "left"}).err, "withdraw that first");
  CHECK(Run({"confirm", "region:left", "s0"}).status == 2);
  Ask({"add", Write("new/r0.ply", SmallRelief(1).bytes), "--replace", "--kind", "relief"});
  CHECK(Ask({"region", "list"})["regions"][0]["needs_review"] == true);
  CHECK_HAS(Run({"similar", "region:left"}).err, "earlier version");
  Ask({"withdraw", "left", "right"});
  Ask({"region", "remove", "left"});
  CHECK(Each(Ask({"decisions"})["decisions"], "first") == Texts{"(removed)", "(removed)"});
}

TEST_CASE_FIXTURE(CachedFixture,
                  "a confirmed pair is shown at its confirmed pose, from either end") {
  const Json best = Ask({"identify", "s1"})["hits"][0];
  const Json pose = Ask({"confirm", "s1", "d1", "--pose", "30,40,100", "--mirror"})["pose"];
  for (const Json& hit : {Ask({"identify", "s1"})["hits"][0], Ask({"find", "d1"})["hits"][0]}) {
    CHECK(hit["pose"] == pose);
    CHECK(hit["score"] == best["score"]);
    CHECK(hit["agreement"] < best["agreement"]);
  }
  const Json exploring = Ask({"identify", "s1", "--mirror"})["hits"][0];
  CHECK(exploring["pose"] == best["pose"]);
  CHECK(exploring["confirmed_elsewhere"] == true);

  // A point that is 10 mm right of one centre is 10 mm right of the other too, in a mirror.
  Ask({"confirm", "s0", "s2", "--pose", "10,0,0,2", "--mirror"});
  CHECK(Ask({"find", "s2", "--among", "s0"})["hits"][0]["pose"] ==
        Json{{"x_mm", 5}, {"y_mm", 0}, {"turn_deg", 0}, {"scale", 0.5}, {"mirrored", true}});
  Ask({"confirm", "s0", "s2", "--pose", "10,0,90"});
  CHECK(Ask({"find", "s2", "--among", "s0"})["hits"][0]["pose"] ==
        Json{{"x_mm", 0}, {"y_mm", 10}, {"turn_deg", 270}, {"scale", 1}, {"mirrored", false}});
}

TEST_CASE_FIXTURE(CachedFixture,
                  "the fit of a pose that was confirmed in a mirror is as close as that search's") {
  cv::Mat1b mirrored;
  cv::flip(SimulateDesign(1).drawing, mirrored, 1);
  Ask({"design", "add", Write("paddle.png", EncodePng(mirrored)), "--mm-per-px", "0.25"});
  const Json seen = Ask({"identify", "s1", "--mirror", "--among", "paddle"})["hits"][0];
  const Json& pose = seen["pose"];
  REQUIRE(pose["mirrored"] == true);
  Ask({"confirm", "s1", "paddle", "--mirror",
       fmt::format("--pose={},{},{},{}", pose["x_mm"].dump(), pose["y_mm"].dump(),
                   pose["turn_deg"].dump(), pose["scale"].dump())});
  const Json shown = Ask({"identify", "s1", "--among", "paddle"})["hits"][0];
  CHECK(shown["pose"] == pose);
  CHECK(shown["chamfer_mm"] < seen["chamfer_mm"].get<double>() + 0.05);
}

TEST_CASE_FIXTURE(CachedFixture, "what was confirmed is listed however it ranks") {
  Ask({"confirm", "s1", "d2"});
  const Json hits = Ask({"identify", "s1", "--top", "1"})["hits"];
  CHECK(Each(hits, "design") == Texts{"d1", "d2"});
  CHECK(hits[1]["beyond_top"] == true);
  CHECK(Each(Ask({"find", "d2", "--top", "1"})["hits"], "object") == Texts{"s2"});
  CHECK(std::ranges::count(Each(Ask({"find", "d2", "--top", "1", "--all"})["hits"], "object"),
                           "s1") == 1);

  Ask({"add", Write("r1.ply", SmallRelief(1).bytes), "--kind", "relief"});
  Ask({"region", "save", "left", "r0", "--at=12,12,0.5", "--radius", "8"});
  Ask({"region", "save", "far", "r1", "--at=36,12,0.5", "--radius", "8"});
  Ask({"confirm", "far", "left"});
  const Json places = Ask({"similar", "left", "--top", "1"})["hits"];
  CHECK(Each(places, "object") == Texts{"r0", "r1"});
  CHECK(places[1]["center"][0].get<double>() == doctest::Approx(36).epsilon(0.17));
  CHECK(places[1]["decisions"].size() == 1);
}

TEST_CASE_FIXTURE(CachedFixture, "a reindex reports what is new, and proposes no pair twice") {
  const auto matches = [](const Json& report) {
    Texts pairs;
    for (const Json& it : report["proposals"]) {
      if (it["verdict"] == "match")
        pairs.push_back(it["object"].get<std::string>() + it["design"].get<std::string>());
    }
    std::ranges::sort(pairs);
    return pairs;
  };
  Ask({"add", Write("s3.ply", SherdFile(3).bytes)});
  const Json first = Ask({"reindex"});
  CHECK(first["new_objects"].size() == 5);
  CHECK(first["renewed"] == 0);
  CHECK(matches(first) == Texts{"s0d0", "s1d1", "s2d2"});
  const Json idle = Ask({"reindex"});
  CHECK(idle["new_objects"].empty());
  CHECK(idle["proposals"].empty());
  CHECK(Ask({"report", "--number", "1"}) == first);

  // A new design meets the old sherds, and a new sherd the old designs.
  Ask({"design", "add", Write("d3.png", DesignFile(3).bytes), "--mm-per-px", "0.25"});
  Ask({"add", Write("later.ply", SherdFile(1, 1).bytes)});
  CHECK(matches(Ask({"reindex"})) == Texts{"laterd1", "s3d3"});

  Ask({"reject", "s0", "d0"});
  Ask({"confirm", "s1", "d1"});
  Ask({"set", "d0", "--approximate-scale"});
  Ask({"add", Write("new/s0.ply", SherdFile(0, 1).bytes), "--replace"});
  Ask({"add", Write("new/s2.ply", SherdFile(3, 1).bytes), "--replace"});
  CHECK(matches(Ask({"reindex", "--all"})) == Texts{"s2d3"});
  CHECK(matches(Ask({"proposals"})) == Texts{"laterd1", "s2d3", "s3d3"});
}

TEST_CASE_FIXTURE(CachedFixture, "a reindex names what it could not extract, and goes on") {
  std::filesystem::remove(Ask({"show", "s1"})["stored_at"].get<std::string>());
  const Finished finished = Run({"reindex", "--all", "--json"});
  CHECK(finished.status == 1);
  CHECK(finished.Parsed()["renewed"] == 6);
  CHECK(Each(Ask({"report"})["failed"], "id") == Texts{"s1"});
  CHECK(Ask({"identify", "s1"})["hits"][0]["design"] == "d1");
}

TEST_CASE_FIXTURE(CachedFixture, "a file that stops its reader is not tried again each night") {
  const auto crashing = Write("worker", AsBytes("#!/bin/sh\nkill -SEGV $$\n"));
  std::filesystem::permissions(crashing, std::filesystem::perms::owner_all);
  {
    Context context(*this / "archive", Archive::Access::kWrite, {}, {{crashing}});
    Record record = context.archive().Find(Collection::kObjects, "r0").value();
    record.stamp = "older";
    context.archive().Store({{record}});
    CHECK_HAS(Reindex(context, {.retry = false}).failed.at(0).message, "Segmentation");
  }
  Context context(*this / "archive", Archive::Access::kWrite, {});
  CHECK(Reindex(context, {.retry = false}).failed.size() == 1);
  CHECK(Reindex(context).renewed == 1);
}

TEST_CASE_FIXTURE(CachedFixture, "searches go on after one of a confirmed pair is removed") {
  Ask({"confirm", "s1", "d1"});
  Ask({"confirm", "s2", "d2"});
  Ask({"remove", "d1", "s2"});
  CHECK(Ask({"identify", "s1"})["hits"].size() == 2);
  CHECK(std::ranges::count(Each(Ask({"find", "d2", "--all"})["hits"], "object"), "s2") == 0);
}

}  // namespace ostraca

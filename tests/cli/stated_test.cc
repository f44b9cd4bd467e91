#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"
#include "io/png.h"
#include "io/writers.h"
#include "tests/support/awkward.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

struct Stocked : CachedFixture {
  // Runs a command that must fail, and returns its messages.
  [[nodiscard]] std::string Refusal(const std::vector<std::string>& words) const {
    const Finished finished = Run(words);
    CHECK(finished.status != 0);
    return finished.err;
  }

  [[nodiscard]] Json Best(std::vector<std::string> words) const {
    words.insert(words.begin(), "identify");
    return Ask(words)["hits"][0];
  }
};

HeightMap FlatFace(std::uint64_t design) {
  return ExtractOne({"a.ply", SherdFile(design).bytes}).segmentation.height_map;
}

}  // namespace

TEST_CASE_FIXTURE(Stocked, "a rubbing is a sherd if it is called one, and is never read as depth") {
  Random random(1);
  const cv::Mat1b grey = RenderRubbing(FlatFace(1), random);
  cv::Mat tinted;
  cv::merge(std::vector<cv::Mat>{grey * 0.8, grey * 0.95, grey}, tinted);
  Write("grey.png", EncodePng(grey));
  Write("tinted.jpg", Encoded(".jpg", tinted).bytes);
  Write("photocopy.png", EncodePng(grey > 150));
  for (const std::string name : {"grey.png", "tinted.jpg", "photocopy.png"}) {
    INFO(name);
    CHECK_HAS(Refusal({"identify", name, "--mm-per-px", "0.1"}), "--kind rubbing");
    CHECK_HAS(Refusal({"add", name, "--mm-per-px", "0.1"}), "--kind rubbing");
    CHECK(Best({name, "--mm-per-px", "0.1", "--kind", "rubbing"})["design"] == "d1");
    CHECK(Ask({"find", name, "--mm-per-px", "0.1", "--kind", "rubbing"})["hits"][0]["object"] ==
          "s1");
  }
  Ask({"add", "tinted.jpg", "--mm-per-px", "0.1", "--kind", "rubbing"});
  Ask({"reindex", "--all"});
  CHECK(Ask({"show", "tinted"})["is_rubbing"] == true);
  CHECK(Best({"tinted"})["verdict"] == "match");
  CHECK_HAS(Refusal({"add", "grey.png", "--kind", "rubbing"}), "give --mm-per-px");

  cv::Mat1b plate;
  cv::hconcat(grey, grey, plate);
  Write("plate.png", EncodePng(plate));
  CHECK(Each(Ask({"add", "plate.png", "--mm-per-px", "0.1", "--kind",
                  "rubbing"})["files"][0]["objects"],
             "id") == Texts{"plate-1", "plate-2"});
}

TEST_CASE_FIXTURE(Stocked, "a side in doubt gives no match from either end, until it is stated") {
  // A face that was flattened has neither a bulge nor falling edges.
  const HeightMap face = FlatFace(2);
  RawSurface flat;
  std::vector<cv::Point> pixels;
  const cv::Mat1f height(face.height - NormalizedConvolution(face.height, face.mask, 6));
  cv::findNonZero(Erode(face.mask, 10), pixels);
  for (const cv::Point pixel : pixels)
    flat.AddPoint({pixel.x * kHeightMapMmPerPx, -pixel.y * kHeightMapMmPerPx, height(pixel)});
  Write("flat.ply", EncodePly(flat));
  CHECK_HAS(Ask({"identify", "flat.ply"})["warnings"].dump(), "say which with --face");
  CHECK(Best({"flat.ply", "--face", "+z"})["verdict"] == "match");
  CHECK_HAS(Run({"add", "flat.ply"}).err, "set --keep-side");
  Ask({"reindex"});
  CHECK(Ask({"identify", "flat"})["verdict"] != "match");
  CHECK(Ask({"find", "d2", "--among", "flat"})["verdict"] != "match");
  Ask({"set", "flat", Ask({"show", "flat"})["side"] == "+z" ? "--keep-side" : "--flip"});
  CHECK(Ask({"show", "flat"})["warnings"].empty());
  CHECK(Best({"flat"})["verdict"] == "match");
}

TEST_CASE_FIXTURE(Stocked, "a depth image or a relief is flipped, and flipped back") {
  Write("depth.png", EncodePng(RenderDepthImage(ClearSherd(1, 0).surface, kSimulatedMmPerPx)));
  Ask({"add", "depth.png", "--mm-per-px", "0.25"});
  const double score = Best({"depth"})["score"];
  CHECK(Ask({"set", "depth", "--flip"})["objects"][0]["polarity"] == "dark");
  CHECK(Best({"depth"})["score"] < score);
  Ask({"set", "depth", "--flip"});
  CHECK(Best({"depth"})["score"] == score);
  CHECK(Ask({"set", "r0", "--flip"})["objects"][0]["side"] == "-z");
  CHECK(Ask({"set", "r0", "--flip"})["objects"][0]["side"] == "+z");
}

TEST_CASE_FIXTURE(Stocked,
                  "an option that cannot be honoured fails with its cause, and the advice works") {
  Write("metres.ply", EncodePly(Moved(ClearSherd(1, 0).surface, cv::Matx33d::eye() * 0.001)));
  Write("depth.png", EncodePng(RenderDepthImage(ClearSherd(1, 0).surface, kSimulatedMmPerPx)));
  CHECK_HAS(Refusal({"add", "metres.ply", "--kind", "sherd"}), "in metres it would be");
  CHECK_HAS(Refusal({"identify", "metres.ply"}), "give --units");
  CHECK(Best({"metres.ply", "--units", "m"})["design"] == "d1");
  CHECK_HAS(Refusal({"identify", "metres.ply", "--units", "m", "--face", "+x"}),
            "shows its edge along +x");
  CHECK_HAS(Refusal({"identify", "metres.ply", "--units", "m", "--length", "40"}),
            "give one of them");
  CHECK_HAS(Refusal({"add", "metres.ply", "--kind", "rubbing"}), "is not a picture");
  CHECK_HAS(Refusal({"add", "depth.png", "--mm-per-px", "0.25", "--face", "-z"}), "--polarity");
  Ask({"add", "metres.ply"});
  CHECK_HAS(Refusal({"set", "metres", "--kind", "sherd"}), "cannot be a sherd");
  CHECK(Ask({"set", "metres", "--length", "45"})["objects"][0]["kind"] == "sherd");
  CHECK(Ask({"set", "metres", "--units", "m"})["objects"][0]["mm_per_unit"].is_null());
  CHECK(Best({"metres"})["design"] == "d1");
}

}  // namespace ostraca

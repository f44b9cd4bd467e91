// `evaluate`, `train` and `weights`, as users run them.

#include <filesystem>
#include <opencv2/imgcodecs.hpp>

#include "base/files.h"
#include "io/png.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE_FIXTURE(PopulatedFixture,
                  "labels give the match curve and mAP, however a spreadsheet saved them") {
  Write("clean.csv", AsBytes("id,design\ns0,d0\ns1,d1\ns2,d1\n"));
  const Json clean = Ask({"evaluate", "--labels", "clean.csv", "--out", "."});
  CHECK(clean["search"]["cmc"][0].get<double>() == doctest::Approx(2.0 / 3));
  CHECK(clean["search"]["cmc"][2] == 1.0);
  CHECK(clean["search"]["sherds"][2]["rank"] > 1);
  CHECK(clean["search"]["wrong_matches"] == 1);
  CHECK(clean["search"]["map"] >= (1 + 5.0 / 6) / 2 - 1e-9);
  CHECK(cv::imread(*this / "cmc.png").cols > 500);

  Write("excel.csv", AsBytes("\xEF\xBB\xBFOur labels;;\r\n\r\nNote;Design;File\r\n\"worn;\r\nand "
                             "chipped\";d0;scans\\s0.ply\r\n"
                             ";;\r\n; d1 ;scans/s1.ply\r\n;d1.png;s2\r\nnot drawn;;s0"));
  CHECK(Ask({"evaluate", "--labels", "excel.csv"})["search"] == clean["search"]);

  Write("slips.csv", AsBytes("id,design\r\n\r\ns0,d0\r\ns9,d0\r\ns0,d1\r\n"));
  const Finished slips = Run({"evaluate", "--labels", "slips.csv"});
  CHECK(slips.status == 1);
  CHECK_HAS(slips.err, "slips.csv row 4: no object is called s9");
  CHECK_HAS(slips.err, "slips.csv row 5: an earlier row");
  Write("bare.csv", AsBytes("s0,d0\n"));
  CHECK_HAS(Run({"evaluate", "--labels", "bare.csv"}).err, "bare.csv: has no header row");
}

TEST_CASE_FIXTURE(CliFixture, "masks give precision, recall and F, in either frame") {
  const SimulatedFace face = ClearSherd(1, 0).face;
  cv::Mat1w levels;
  face.height_mm.convertTo(levels, CV_16U, 10'000, 30'000);
  levels.setTo(0, ~face.mask);
  Write("in/Site A/flat.png", EncodePng(levels));
  Ask({"add", "in", "--mm-per-px", "0.25"});
  Write("true/Site A/flat.png", EncodePng(face.curves));
  CHECK(Ask({"evaluate", "--masks", "true"})["curves"]["f"] > 0.85);

  Ask({"segment", "Site A/flat", "--out", "own"});
  cv::Mat1b half = cv::imread(*this / "own/Site A_flat-mask.png", cv::IMREAD_GRAYSCALE);
  const double whole = cv::countNonZero(half);
  half.colRange(0, half.cols / 2) = 0;
  Write("own/Site A_flat-mask.png", EncodePng(half));
  const Json scores = Ask({"evaluate", "--masks", "own"})["curves"];
  CHECK(scores["recall"] == 1.0);
  CHECK(scores["precision"].get<double>() == doctest::Approx(cv::countNonZero(half) / whole));

  Write("own/Site A_flat-mask.png", EncodePng(half.rowRange(0, 50)));
  CHECK_HAS(Run({"evaluate", "--masks", "own"}).err, "x 50 pixels");
}

TEST_CASE_FIXTURE(PopulatedFixture,
                  "fine-tuned weights are in use at once, and can be taken back") {
  Ask({"segment", "s0", "--out", "masks"});
  const Json shipped = Ask({"weights"});
  const Json before = Ask({"identify", "s1"})["hits"][0];
  CHECK_HAS(Ask({"train", "--masks", "masks", "--steps", "3", "--out", "own.weights"})["note"]
                .get<std::string>(),
            "1 scans with masks");
  CHECK(Run({"train", "--out", "own.weights"}).status == 1);

  Bytes cut = ReadFile(*this / "own.weights", 9999);
  Write("cut.weights", cut);
  CHECK_HAS(Run({"weights", "cut.weights"}).err, "cut.weights: holds weights that are damaged");
  CHECK(Ask({"weights"}) == shipped);

  CHECK(Ask({"weights", "own.weights"})["stale"] == 0);
  std::filesystem::remove(*this / "own.weights");
  CHECK(Ask({"find", "d1"})["hits"].size() == 3);
  const Json after = Ask({"identify", "s1"})["hits"][0];
  CHECK(after["design"] == "d1");
  CHECK(after != before);

  Ask({"weights", "--shipped"});
  CHECK(Ask({"identify", "s1"})["hits"][0] == before);
}

TEST_CASE_FIXTURE(PopulatedFixture, "segment leaves a mask that has been corrected") {
  for (int i = 0; i < 2; ++i) Ask({"segment", "s0", "--out", "masks"});
  Write("masks/s0-mask.png", AsBytes("corrected"));
  const Finished again = Run({"segment", "s0", "--out", "masks"});
  CHECK(again.status == 1);
  CHECK_HAS(again.err, "s0-mask.png");
  CHECK(AsText(ReadFile(*this / "masks/s0-mask.png")) == "corrected");
}

}  // namespace ostraca

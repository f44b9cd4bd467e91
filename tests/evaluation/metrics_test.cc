#include "evaluation/metrics.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ostraca {

TEST_CASE("average precision counts a relevant item that was never found as zero") {
  CHECK(AveragePrecision({true, true, false}, 2) == 1);
  CHECK(AveragePrecision({false, true, false, true}, 2) == 0.5);
  CHECK(AveragePrecision({true, false, false, true}, 3) == 0.5);
  CHECK(AveragePrecision({false}, 0) == 0);
}

TEST_CASE("the match curve accumulates ranks, and misses never count") {
  CHECK(CumulativeMatchCurve({1, 3, std::nullopt, 4}, 3) == std::vector{0.25, 0.25, 0.5});
  CHECK(CumulativeMatchCurve({}, 2) == std::vector{0.0, 0.0});
}

TEST_CASE("recall by stage shows where records were lost, and counts each once") {
  const SearchTrace trace{{{"retrieve", {1, 9, 2, 3}}, {"verify", {2, 2, 9}}, {"rerank", {9}}}};
  const std::vector<StageRecall> recalls = MeasureRecallByStage(trace, {1, 2, 3, 4});
  REQUIRE(recalls.size() == 3);
  CHECK(recalls[1].stage == "verify");
  CHECK(recalls[0].recall == 0.75);
  CHECK(recalls[1].recall == 0.25);
  CHECK(recalls[2].recall == 0);
  CHECK(MeasureRecallByStage(trace, {}).at(0).recall == 1);
}

}  // namespace ostraca

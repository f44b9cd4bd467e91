#include "store/stored_features.h"

#include "base/binary.h"
#include "store/archive.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {

TEST_CASE("a compressed matrix comes back exactly, whatever its size and range") {
  Random random(1);
  // The largest spans several of Zstandard's blocks.
  for (const cv::Size size : {cv::Size(1, 1), {97, 5}, {96, 9000}}) {
    for (const double spread : {0.0, 4.0, 1e5}) {
      cv::Mat1s values;
      random.WhiteNoise(size).convertTo(values, CV_16S, spread);
      CHECK(cv::norm(CompressedMatrix::Of(values).Decompress(), values, cv::NORM_INF) == 0);
    }
  }
  CHECK(CompressedMatrix::Of({}).Decompress().empty());
  CompressedMatrix cut = CompressedMatrix::Of(cv::Mat1s(9, 9, 7));
  cut.bytes.pop_back();
  CHECK_REFUSED(cut.Decompress(), "damaged");
}

TEST_CASE("a mask comes back exactly, however long its runs") {
  Random random(1);
  const cv::Mat1b speckled(random.WhiteNoise({90, 70}) > 0.5);
  for (const cv::Mat1b& mask : {speckled, cv::Mat1b(speckled.colRange(3, 40)),
                                cv::Mat1b(300, 500, 255), cv::Mat1b(257, 255, std::uint8_t{0})})
    CHECK(cv::norm(StoredMask::Of(mask).Restore(), mask, cv::NORM_INF) == 0);
  CHECK(StoredMask::Of({}).Restore().empty());
}

TEST_CASE("stored features are exactly those that were extracted") {
  const Scratch scratch;
  ArchiveFolder::Create(scratch.path());
  Context context(scratch.path(), Archive::Access::kWrite, {});
  const NamedBytes file = SherdFile(0);
  AddFiles(context, {file}, {});
  const Features made =
      ExtractFeatures({.file = {file.name, file.bytes}, .mode = ExtractionMode::kEverything},
                      ShippedSegmenter())
          .at(0);
  const std::uint64_t serial = context.archive().Find(Collection::kObjects, "s0").value().serial;
  const FeatureStore& store = context.archive().features();
  CHECK((ToBinary(store.LoadSegmentation(serial)) == ToBinary(made.extracted.segmentation)));
  CHECK((ToBinary(store.LoadPattern(serial)) == ToBinary(made.pattern.value())));
  CHECK((ToBinary(store.LoadSurfaceFeatures(serial)) == ToBinary(made.extracted.shape.value())));
}

}  // namespace ostraca

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <tuple>

#include "io/image.h"
#include "io/png.h"
#include "synthetic/sherd.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

ExtractedObject Design(const SourceFile& file, const ScanOptions& options = {.mm_per_px = 0.125}) {
  return Extract({file, Collection::kDesigns, options}).at(0);
}

ExtractedObject Sherd(const SourceFile& file, const ScanOptions& options = kSimulatedScale) {
  return Extract({file, Collection::kObjects, options}).at(0);
}

// Light on dark, at 0.125 mm a pixel.
cv::Mat1b Drawn() {
  cv::Mat1b large;
  cv::resize(SimulateDesign(3).drawing, large, {}, 2, 2);
  return cv::Mat1b(large > 127);
}

cv::Mat Transparent(const cv::Mat1b& tone, const cv::Mat1b& opacity) {
  cv::Mat pixels;
  cv::merge(std::vector{tone, tone, tone, opacity}, pixels);
  return pixels;
}

}  // namespace

TEST_CASE("every form of a drawing gives the same design") {
  const cv::Mat1b light = Drawn();
  const cv::Mat1b dark(~light);
  cv::Mat1b framed;
  cv::copyMakeBorder(dark, framed, 40, 40, 40, 40, cv::BORDER_CONSTANT, 255);
  cv::rectangle(framed, cv::Rect({10, 10}, framed.size() - cv::Size(20, 20)), 0, 6);
  cv::Mat1b speckled = dark.clone();
  Random random(1);
  cv::bitwise_not(dark, speckled, random.WhiteNoise(dark.size()) > 2.3);
  cv::Mat deep;
  light.convertTo(deep, CV_16U, 257);
  const cv::Mat1b black(light.size(), 0);
  cv::Mat1b shaded(dark * 0.75 + 45);
  for (int x = 0; x < shaded.cols; ++x) shaded.col(x) *= 1 - 0.6 * x / shaded.cols;
  cv::Mat1b squared = dark.clone();
  for (int at = 0; at < 2000; at += 40) {
    cv::line(squared, {at, 0}, {at + 15, 2000}, 0);
    cv::line(squared, {0, at}, {2000, at - 15}, 0);
  }
  cv::Mat1b outlines;
  cv::morphologyEx(light, outlines, cv::MORPH_GRADIENT, cv::Mat(), {-1, -1}, 1, cv::BORDER_CONSTANT,
                   0);
  cv::Mat1b squashed;
  cv::resize(dark, squashed, {}, 1, 0.5, cv::INTER_AREA);

  const ExtractedObject clean = Design(Encoded(".png", light));
  CHECK(clean.findings.polarity == Polarity::kLight);
  for (const auto& [what, file] : std::vector<std::pair<std::string, SourceFile>>{
           {"dark on light", Encoded(".png", dark)},
           {"grey on grey", Encoded(".png", dark * 0.4 + 110)},
           {"JPEG", Encoded(".jpg", dark, {cv::IMWRITE_JPEG_QUALITY, 60})},
           {"16-bit TIFF", Encoded(".tif", deep)},
           {"black on nothing", Encoded(".png", Transparent(black, light))},
           {"white on nothing", Encoded(".png", Transparent(cv::Mat1b(~black), light))},
           {"unevenly lit", Encoded(".jpg", shaded)},
           {"on squared paper", Encoded(".png", squared)},
           {"in outline", Encoded(".png", ~outlines)},
           {"of unequal DPI", Encoded(".tif", squashed,
                                      {cv::IMWRITE_TIFF_RESUNIT, 2, cv::IMWRITE_TIFF_XDPI, 200,
                                       cv::IMWRITE_TIFF_YDPI, 100})},
           {"framed", Encoded(".png", framed)},
           {"speckled", Encoded(".png", speckled)}}) {
    INFO(what);
    const ExtractedObject object = Design(file);
    CHECK(object.findings.extent->area_mm2 ==
          doctest::Approx(clean.findings.extent->area_mm2).epsilon(0.02));
    // Where two outlines merge, nothing says which side is filled.
    CHECK(Likeness(clean, object) > (what == "in outline" ? 0.9 : 0.93));
  }
}

TEST_CASE("a stated polarity overrides the one that is found") {
  const ExtractedObject lines = Design(Encoded(".png", Drawn()));
  const ExtractedObject gaps =
      Design(Encoded(".png", Drawn()), {.mm_per_px = 0.125, .polarity = Polarity::kDark});
  CHECK(gaps.findings.polarity == Polarity::kDark);
  CHECK(cv::countNonZero(lines.segmentation.curves & gaps.segmentation.curves) <
        cv::countNonZero(lines.segmentation.curves) / 5);
}

TEST_CASE("a drawing's scale comes from the option, else from a plausible DPI, else is asked for") {
  const auto with_dpi = [](int dpi) {
    return Encoded(
        ".tif", Drawn(),
        {cv::IMWRITE_TIFF_RESUNIT, 2, cv::IMWRITE_TIFF_XDPI, dpi, cv::IMWRITE_TIFF_YDPI, dpi});
  };
  const ScanMetadata from_file = Design(with_dpi(200), {}).findings;
  CHECK(from_file.mm_per_px.value() == doctest::Approx(0.127));
  CHECK(from_file.scale_basis == ScaleSource::kFromFile);
  CHECK(from_file.approximate_scale);
  const ScanMetadata stated = Design(with_dpi(200), {.mm_per_px = 0.1}).findings;
  CHECK(stated.mm_per_px == 0.1);
  CHECK_FALSE(stated.approximate_scale);
  CHECK_REFUSED(Design(with_dpi(72), {}), "give --mm-per-px");
  CHECK_REFUSED(Design(Encoded(".png", Drawn()), {}), "give --mm-per-px");
  CHECK_REFUSED(Design(Encoded(".png", Drawn()), {.mm_per_px = 10}), "check --mm-per-px");
}

TEST_CASE("every form of a depth image gives the same relief") {
  const cv::Mat1w levels = RenderDepthImage(ClearSherd(2, 0).surface, kSimulatedMmPerPx);
  cv::Mat bytes;
  levels.convertTo(bytes, CV_8U, 254.0 / 65535, 1);
  bytes.setTo(0, levels == 0);
  cv::Mat floats;
  levels.convertTo(floats, CV_32F, 1e-7, -3);
  floats.setTo(NAN, levels == 0);
  cv::Mat faint(levels / 300 + 40'000);
  faint.setTo(0, levels == 0);

  const ExtractedObject clean = Sherd({"a.png", EncodePng(levels)});
  CHECK_FALSE(clean.findings.face->unrolled);
  for (const SourceFile& file :
       {Encoded(".png", bytes), Encoded(".tif", floats), Encoded(".png", faint)}) {
    CHECK(Likeness(clean, Sherd(file)) > 0.95);
  }
  CHECK(Sherd({"a.png", EncodePng(levels)}, {.mm_per_px = 0.25, .mm_per_level = 1e-4})
            .findings.face->unrolled);
  CHECK_REFUSED(Sherd({"a.png", EncodePng(levels)}, {}), "give --mm-per-px");
}

TEST_CASE("pictures of the wrong sort are told apart") {
  const SourceFile depth{"a.png",
                         EncodePng(RenderDepthImage(ClearSherd(2, 0).surface, kSimulatedMmPerPx))};
  const SourceFile drawing = Encoded(".png", Drawn());
  cv::Mat3b photograph(200, 200);
  cv::randu(photograph, 0, 255);
  cv::Mat1b smooth;
  cv::GaussianBlur(Drawn(), smooth, {}, 1);
  CHECK_REFUSED(Sherd(Encoded(".png", smooth)), "`design add`");
  CHECK(ErrorOf([&] { Sherd(drawing); }).kind() == ErrorKind::kNotAScan);
  CHECK(ErrorOf([&] { Sherd(Encoded(".png", photograph)); }).kind() == ErrorKind::kNotAScan);
  CHECK(ErrorOf([&] { Design(depth); }).kind() == ErrorKind::kNotAScan);
  CHECK_REFUSED(Design(Encoded(".png", cv::Mat1b(200, 200, 255))), "is blank");
  CHECK(Extract({depth, std::nullopt, kSimulatedScale}).at(0).findings.kind == Kind::kSherd);
  CHECK(Extract({drawing, std::nullopt, kSimulatedScale}).at(0).findings.kind == Kind::kDesign);
}

TEST_CASE("a picture that is cut short, or claims too many pixels, is refused") {
  for (const char* extension : {".png", ".jpg", ".tif"}) {
    SourceFile cut = Encoded(extension, Drawn());
    cut.bytes.resize(cut.bytes.size() / 2);
    CHECK(ErrorOf([&] { std::ignore = ReadImage(cut); }).kind() == ErrorKind::kBadInput);
  }
  SourceFile lying = Encoded(".jpg", Drawn());
  const std::size_t frame = AsText(lying.bytes).find("\xFF\xC0");
  std::fill_n(&lying.bytes.at(frame + 5), 4, 0xF0);
  CHECK_REFUSED(ReadImage(lying), "limit of 200 million");
}

}  // namespace ostraca

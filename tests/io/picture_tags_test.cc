#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <png.h>
#include <tiffio.h>

#include <functional>
#include <opencv2/imgproc.hpp>

#include "base/files.h"
#include "base/owned.h"
#include "io/image.h"
#include "io/png.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

const cv::Mat1w& Levels() {
  static const cv::Mat1w kLevels = [] {
    const cv::Mat1w levels = RenderDepthImage(ClearSherd(2, 0).surface, kSimulatedMmPerPx);
    return cv::Mat1w(cv::Mat1w(levels * 0.9 + 1).setTo(0, levels == 0));
  }();
  return kLevels;
}

cv::Mat WithBackground(cv::Mat heights, double level) {
  return heights.setTo(level, Levels() == 0);
}

// `tag` sets more fields of each page.
SourceFile Tiff(
    const std::vector<cv::Mat>& pages, const std::function<void(TIFF*)>& tag = [](TIFF*) {}) {
  const Scratch folder;
  Owned<TIFF, TIFFClose> tiff(TIFFOpen((folder / "a.tif").c_str(), "w"));
  for (const cv::Mat& page : pages) {
    TIFFSetField(tiff.get(), TIFFTAG_IMAGEWIDTH, page.cols);
    TIFFSetField(tiff.get(), TIFFTAG_IMAGELENGTH, page.rows);
    TIFFSetField(tiff.get(), TIFFTAG_SAMPLESPERPIXEL, page.channels());
    TIFFSetField(tiff.get(), TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * page.elemSize1()));
    TIFFSetField(tiff.get(), TIFFTAG_SAMPLEFORMAT,
                 page.depth() == CV_32F ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff.get(), TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff.get(), TIFFTAG_ROWSPERSTRIP, 7);
    tag(tiff.get());
    for (int row = 0; row < page.rows; ++row)
      TIFFWriteScanline(tiff.get(), page.row(row).clone().data, static_cast<std::uint32_t>(row), 0);
    TIFFWriteDirectory(tiff.get());
  }
  tiff.reset();
  return {"a.tif", ReadFile(folder / "a.tif")};
}

void DeclareNoData(TIFF* tiff) {
  std::string name = "NoData";
  const TIFFFieldInfo field{TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII,
                            FIELD_CUSTOM,        1,  0,  name.data()};
  TIFFMergeFieldInfo(tiff, &field, 1);
  TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, "-32767");
}

SourceFile PngWithTransparentLevel(const cv::Mat1b& grey, png_uint_16 level) {
  SourceFile file{"a.png"};
  png_struct* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_info* info = png_create_info_struct(png);
  png_set_write_fn(
      png, &file.bytes,
      [](png_struct* to, png_byte* data, std::size_t size) {
        std::copy_n(data, size, std::back_inserter(*static_cast<Bytes*>(png_get_io_ptr(to))));
      },
      [](png_struct* /*to*/) {});
  png_set_IHDR(png, info, static_cast<png_uint_32>(grey.cols), static_cast<png_uint_32>(grey.rows),
               8, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
  const png_color_16 transparent{.gray = level};
  png_set_tRNS(png, info, nullptr, 0, &transparent);
  png_write_info(png, info);
  for (int row = 0; row < grey.rows; ++row) png_write_row(png, grey.ptr(row));
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

// Simulated designs as filled paths, one to a page of A4.
SourceFile VectorFile(const std::string& name, const std::vector<std::uint64_t>& designs) {
  constexpr double kPointsPerMm = 72 / 25.4;
  const Scratch folder;
  const auto create = name.ends_with("pdf") ? cairo_pdf_surface_create : cairo_svg_surface_create;
  Owned<cairo_surface_t, cairo_surface_destroy> surface(
      create((folder / name).c_str(), 210 * kPointsPerMm, 297 * kPointsPerMm));
  if (name.ends_with("svg")) cairo_svg_surface_set_document_unit(surface.get(), CAIRO_SVG_UNIT_PT);
  for (const std::uint64_t design : designs) {
    const Owned<cairo_t, cairo_destroy> cairo(cairo_create(surface.get()));
    cairo_scale(cairo.get(), kPointsPerMm * kSimulatedMmPerPx, kPointsPerMm * kSimulatedMmPerPx);
    std::vector<cv::Point> pixels;
    cv::findNonZero(SimulateDesign(design).drawing > 127, pixels);
    for (std::size_t first = 0, end = 1; first < pixels.size(); first = end++) {
      while (end < pixels.size() && pixels[end] - pixels[end - 1] == cv::Point(1, 0)) ++end;
      cairo_rectangle(cairo.get(), pixels[first].x + 50, pixels[first].y + 90,
                      static_cast<double>(end - first), 1);
    }
    cairo_fill(cairo.get());
    cairo_show_page(cairo.get());
  }
  surface.reset();
  return {name, ReadFile(folder / name)};
}

ExtractedObject PlainDesign(std::uint64_t design) {
  return ExtractOne({"a.png", DesignFile(design).bytes}, kSimulatedScale, Collection::kDesigns);
}

}  // namespace

TEST_CASE(
    "a depth image is the same sherd whatever marks its background, and whichever way is up") {
  const ExtractedObject clean = ExtractOne({"a.png", EncodePng(Levels())}, kSimulatedScale);
  cv::Mat floats;
  Levels().convertTo(floats, CV_32F, 1e-4);
  cv::Mat bytes;
  Levels().convertTo(bytes, CV_8U, 1 / 257.0, 1);
  cv::Mat with_alpha;
  cv::merge(std::vector<cv::Mat>{cv::max(Levels(), 1), cv::min(Levels(), 1) * 65535}, with_alpha);
  for (const auto& [what, file] : std::vector<std::pair<std::string, SourceFile>>{
           {"GDAL's tag", Tiff({WithBackground(floats.clone(), -32767)}, DeclareNoData)},
           {"-9999 with no tag", Tiff({WithBackground(floats.clone(), -9999)})},
           {"alpha", Tiff({with_alpha})},
           {"WhiteIsZero",
            Tiff({~Levels()},
                 [](TIFF* it) { TIFFSetField(it, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE); })},
           {"tRNS", PngWithTransparentLevel(WithBackground(bytes.clone(), 255), 255)},
           {"on white", Encoded(".png", WithBackground(bytes.clone(), 255))},
           {"distance", Encoded(".png", WithBackground(~Levels(), 0))},
           {"distance on white", Encoded(".png", ~Levels())}}) {
    INFO(what);
    const ExtractedObject found = ExtractOne(file, kSimulatedScale);
    CHECK(Likeness(clean, found) > 0.95);
    CHECK(cv::norm(ReportingOrigin(clean.findings) - ReportingOrigin(found.findings)) < 0.5);
    CHECK(found.findings.polarity ==
          (what.starts_with("distance") ? Polarity::kDark : Polarity::kLight));
    CHECK(found.findings.warnings.empty());
  }
}

TEST_CASE("unsigned 32-bit levels keep their order") {
  const cv::Mat1i levels = (cv::Mat1i(1, 3) << 1, INT32_MIN, -256);
  const cv::Mat1f grey = ReadImage(Tiff({levels})).grey;
  CHECK(std::vector(grey.begin(), grey.end()) == std::vector{1.0F, 0x1p31F, 0x1p32F - 256});
}

TEST_CASE("a sherd keeps its place in a depth image of a tray when the scale of heights changes") {
  cv::Mat1w tray(Levels().rows + 200, 2 * Levels().cols + 300, 20'000);
  // A floor of one level would be taken for the background.
  cv::RNG(1).fill(tray, cv::RNG::NORMAL, 20'000, 20);
  for (const int left : {100, Levels().cols + 200})
    cv::Mat1w(Levels() / 10 + 28'000)
        .copyTo(tray(cv::Rect({left, 100}, Levels().size())), Levels() > 0);
  ExtractRequest request{{"a.png", EncodePng(tray)},
                         Collection::kObjects,
                         {.mm_per_px = kSimulatedMmPerPx, .mm_per_level = 1e-3}};
  const ExtractedObject first = Extract(request).at(1);
  REQUIRE(first.place.value().on_floor);
  request.split = false;
  request.place = first.place;
  for (const double mm_per_level : {0.5e-3, 1.5e-3}) {
    request.settings.mm_per_level = mm_per_level;
    CHECK(Extract(request).at(0).findings.extent.value().area_mm2 ==
          doctest::Approx(first.findings.extent.value().area_mm2).epsilon(0.05));
  }
}

TEST_CASE("Exif gives a JPEG file's resolution and its way up") {
  SourceFile file = Encoded(".jpg", cv::Mat1b(cv::Mat1b::eye(20, 60) * 255));
  using namespace std::string_view_literals;
  // Orientation 6, and resolutions of 300 / 1 and 150 / 1.
  constexpr std::string_view kExif =
      "\xFF\xE1\0\x4A"
      "Exif\0\0MM\0*\0\0\0\x08\0\x03"
      "\x01\x12\0\x03\0\0\0\x01\0\x06\0\0"
      "\x01\x1A\0\x05\0\0\0\x01\0\0\0\x32"
      "\x01\x1B\0\x05\0\0\0\x01\0\0\0\x3A"
      "\0\0\0\0"
      "\0\0\x01\x2C\0\0\0\x01"
      "\0\0\0\x96\0\0\0\x01"sv;
  file.bytes.insert(file.bytes.begin() + 2, kExif.begin(), kExif.end());
  const Image image = ReadImage(file);
  CHECK(image.dots_per_inch == cv::Point2d(150, 300));
  REQUIRE(image.grey.size() == cv::Size(20, 60));
  CHECK(image.grey(2, 17) > 200);
}

TEST_CASE("SVG and PDF drawings have their true scale, whatever pixel size is given for others") {
  for (const SourceFile& file : {VectorFile("a.svg", {3}), VectorFile("a.pdf", {3})}) {
    const ExtractedObject found = ExtractOne(file, {.mm_per_px = 0.5}, Collection::kDesigns);
    CHECK(Likeness(PlainDesign(3), found) > 0.9);
    CHECK(found.findings.scale_basis == ScaleSource::kFromFile);
    CHECK_FALSE(found.findings.approximate_scale);
    SourceFile cut = file;
    cut.bytes.resize(cut.bytes.size() / 2);
    CHECK_REFUSED(ReadImage(cut), "cut short");
  }
  const SourceFile in_pixels{
      "a.svg",
      ToBytes(
          R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99" fill="none" stroke="#000" stroke-width="2">
         <circle cx="50" cy="50" r="39"/><circle cx="50" cy="50" r="30"/></svg>)")};
  CHECK_REFUSED(ExtractOne(in_pixels, {}, Collection::kDesigns), "--length");
  CHECK(ExtractOne(in_pixels, {.length_mm = 60}, Collection::kDesigns)
            .findings.extent.value()
            .width_mm == doctest::Approx(62).epsilon(0.02));
}

TEST_CASE("an SVG file draws nothing from outside itself") {
  const Scratch folder;
  const std::string path = folder.Write("dark.png", EncodePng(cv::Mat1b(9, 9, uchar{90})));
  const Image image = ReadImage(
      {"a.svg",
       ToBytes(fmt::format(
           R"(<svg xmlns="http://www.w3.org/2000/svg" width="9mm" height="9mm"><image width="30" height="30" href="file://{}"/></svg>)",
           path))});
  CHECK(cv::countNonZero(image.grey == 90) == 0);
}

TEST_CASE("every page is added and keeps its page, and a search names those that it left") {
  const cv::Mat blank(100, 100, CV_8U, 255);
  for (const SourceFile& file :
       {VectorFile("a.pdf", {1, 3}),
        Tiff({SimulateDesign(1).drawing, SimulateDesign(3).drawing, blank})}) {
    const CliFixture fixture;
    fixture.Write(file.name, file.bytes);
    fixture.Write("s3.ply", SherdFile(3).bytes);
    fixture.Ask({"add", "s3.ply"});
    const Json added =
        fixture.Ask({"design", "add", file.name, "--mm-per-px", "0.25"})["files"][0]["objects"];
    CHECK(Each(added, "id") == Texts{"a-1", "a-2"});
    CHECK(added[0]["warnings"].size() == (file.name == "a.tif" ? 1 : 0));
    fixture.Ask({"reindex", "--all"});
    CHECK(fixture.Ask({"identify", "s3"})["hits"][0]["design"] == "a-2");
    CHECK(fixture.Ask({"show", "a-2", "--out", "pictures"})["tray"].empty());
    CHECK_HAS(fixture.Ask({"find", file.name, "--mm-per-px", "0.25"})["warnings"][0], "--page");
    CHECK(fixture.Ask({"find", file.name, "--mm-per-px", "0.25", "--page", "2"})["verdict"] ==
          "match");
  }
}

}  // namespace ostraca

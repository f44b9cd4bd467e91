// From two archives to what goes into a paper.

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <regex>

#include "io/writers.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

// The boxes of the scale bars, which alone are solid black.
std::vector<cv::Rect> FindBars(const cv::Mat1b& page) {
  cv::Mat labels;
  cv::Mat1i stats;
  cv::Mat centres;
  cv::connectedComponentsWithStats(page < 16, labels, stats, centres);
  std::vector<cv::Rect> bars;
  for (int i = 1; i < stats.rows; ++i) {
    if (stats(i, 2) > 5 * stats(i, 3) && stats(i, 4) > 500)
      bars.emplace_back(stats(i, 0), stats(i, 1), stats(i, 2), stats(i, 3));
  }
  return bars;
}

// In a figure of a pair, whose second panel is the design as it was drawn.
void CheckScale(const cv::Mat1b& page, double bar_mm, double design_mm) {
  const std::vector<cv::Rect> bars = FindBars(page);
  REQUIRE(bars.size() == 4);
  for (const cv::Rect& bar : bars) CHECK(std::abs(bar.width - bars[0].width) <= 1);
  const int top = page.cols / 20;                  // Below the title.
  const int bottom = bars[1].y - page.cols / 150;  // Above the label of the bar.
  const cv::Mat1b panel = page(cv::Rect(bars[1].x, top, page.cols - bars[1].x, bottom - top));
  CHECK(cv::boundingRect(panel < 128).width * bar_mm / bars[1].width ==
        doctest::Approx(design_mm).epsilon(0.01));
}

double WidthOfDesignMm(std::uint64_t design) {
  return cv::boundingRect(SimulateDesign(design).drawing > 127).width * kSimulatedMmPerPx;
}

double ReadBarMm(const std::string& text) {
  std::smatch label;
  REQUIRE(std::regex_search(text, label, std::regex("\n([0-9.]+) mm\n")));
  return std::stod(label[1]);
}

}  // namespace

TEST_CASE_FIXTURE(
    CachedFixture,
    "two archives become one, with a table, links and a figure whose scale bar is true") {
  Write("ours.csv", AsBytes("id,site\ns0,Étowah\ns1,Étowah\ns2,Leake\n"));
  Ask({"catalog", "import", "ours.csv"});
  Ask({"confirm", "s0", "d0", "--relation", "paddle", "--by", "first curator"});

  const CliFixture partner;
  partner.Ask(
      {"design", "add", partner.Write("owl.png", DesignFile(0).bytes), "--mm-per-px", "0.25"});
  partner.Ask({"add", partner.Write("s0.ply", SherdFile(0, 1).bytes),
               partner.Write("s1.ply", SherdFile(1, 1).bytes)});
  partner.Ask({"catalog", "import",
               partner.Write("c.csv", AsBytes("id,site\ns0,Kolomoki\ns1,KOLOMOKI\n"))});
  const Json theirs =
      partner.Ask({"confirm", "s0", "owl", "--relation", "paddle", "--by", "second curator"});
  partner.Ask({"export", *this / "bag"});
  CHECK(Shell("cd bag; sha256sum --strict -c manifest-sha256.txt tagmanifest-sha256.txt").status ==
        0);

  CHECK_HAS(Run({"import", "bag"}).err,
            "stand for something else here: s0, s1; give the bag's ids a --prefix");
  CHECK(Each(Ask({"import", "bag", "--prefix", "far"})["objects"], "stored_as") ==
        Texts{"far/s0", "far/s1", "design:d0"});
  const Json imported = Ask({"decisions", "far/s0"})["decisions"].at(0);
  for (const char* member : {"by", "at", "relation", "pose", "made_with"})
    CHECK(imported[member] == theirs[member]);
  Ask({"reindex"});

  CHECK_HAS(Run({"table", "--by", "site", "--csv"}).out,
            "d0,,Kolomoki,1,0,far/s0,,table --by site");
  CHECK_HAS(Run({"table", "--by", "site", "--csv"}).out,
            "d1,,Kolomoki,0,1,,far/s1,table --by site");
  const Json links = Ask({"links", "--by", "site", "--graphml", "links.graphml"})["links"];
  REQUIRE(links.size() == 1);
  CHECK(Each(links[0]["shared"], "relation") == Texts{"paddle", "design", "design"});
  CHECK(Each(links[0]["shared"], "status") == Texts{"confirmed", "confirmed", "proposed"});
  CHECK(Each(links[0]["shared"], "design") == Texts{"d0", "d0", "d1"});
  CHECK(Shell(R"sh(/usr/bin/python3 -c "import networkx
g = networkx.read_graphml('links.graphml')
for a, b, e in g.edges(data=True): print(g.nodes[a]['label'], g.nodes[b]['label'], e['paddles'], e['confirmed'], e['proposed'])")sh")
            .out == "Kolomoki Étowah 1 d0 d1\n");

  CHECK(Run({"table", "--by", "site", "--sherds", "--json"}).status == 2);
  Ask({"identify", "far/s0", "--hit", "design:d0", "--figure", "pair.pdf", "--print-scale", "0.5"});
  const std::string text =
      Shell("pdftoppm -r 508 -gray -png -singlefile pair.pdf page; pdftotext pair.pdf -").out;
  CHECK_HAS(text, "far/s0 and Design d0. Confirmed: same paddle");
  const cv::Mat1b page = cv::imread(*this / "page.png", cv::IMREAD_GRAYSCALE);
  CHECK(page.cols / 20.0 == doctest::Approx(180).epsilon(0.001));
  CheckScale(page, ReadBarMm(text), WidthOfDesignMm(0));
  CHECK(FindBars(page).at(0).width / 20.0 == doctest::Approx(0.5 * ReadBarMm(text)).epsilon(0.01));
}

TEST_CASE_FIXTURE(CachedFixture,
                  "a figure has its true size in each format, and says what made it") {
  const Json made_with = Ask({"identify", "s1", "--mirror"})["made_with"];
  CHECK(made_with["options"]["options.mirror"] == "true");
  CHECK(made_with["weights"] == Ask({"weights"})["id"]);
  for (const char* name : {"f.pdf", "f.svg", "f.PNG"})
    CHECK(Ask({"identify", "s1", "--mirror", "--layout", "pair", "--width", "127", "--dpi", "400",
               "--figure", name})["pictures"] == Json{name});
  CHECK_HAS(Shell("pdfinfo f.pdf").out, ToText(made_with));
  CHECK_HAS(Read("f.svg"), "width=\"360pt\"");
  CHECK_HAS(Read("f.svg"), "options.mirror");
  CHECK_HAS(Read("f.PNG"), ToText(made_with));
  CHECK_HAS(Read("f.PNG"), std::string("pHYs\0\0\x3d\x84\0\0\x3d\x84\x01", 13));  // 15,748 a metre.
  const cv::Mat1b page = cv::imread(*this / "f.PNG", cv::IMREAD_GRAYSCALE);
  CHECK(page.cols == 2000);
  CheckScale(page, ReadBarMm(Shell("pdftotext f.pdf -").out), WidthOfDesignMm(1));

  CHECK(Run({"identify", "s1", "--figure", "f.jpg"}).status == 2);
  CHECK(Run({"identify", "s1", "--dpi", "300"}).status == 2);
  CHECK_HAS(Run({"identify", "s1", "--figure", "f.pdf", "--print-scale", "10"}).err, "must be");
  CHECK_HAS(Run({"identify", "s1", "--figure", "f.png", "--width", "2000"}).err,
            "lower resolution");
  CHECK_HAS(Run({"find", "s1", "--figure", "f.pdf", "--layout", "in-place"}).err,
            "a design's sherds");
  // A file is named without the user's folders.
  CHECK(Ask({"identify", "scans/s1.ply"})["made_with"]["options"]["subject.name"] == "s1.ply");
}

TEST_CASE_FIXTURE(CachedFixture, "every kind of result has a figure, in which names stay text") {
  const std::string name = "<b>&amp;(x) \\";
  Ask({"add", Write("again.ply", SherdFile(0, 1).bytes),
       Write("twin.xyz", EncodeXyz(ClearSherd(0, 0).surface))});
  Ask({"rename", "again", name});
  Ask({"confirm", name, "d0"});
  const auto text_of = [&](Texts words) {
    words.insert(words.end(), {"--figure", "f.pdf"});
    Ask(words);
    return Shell("pdftotext f.pdf -").out;
  };
  const std::string in_place = text_of({"find", "d0", "--top", "1", "--layout", "in-place"});
  CHECK_HAS(in_place, ") " + name + ". Proposed: (");
  CHECK_HAS(in_place, "twin");
  CHECK_HAS(text_of({"find", "d0"}), "Match, not confirmed");
  CHECK_HAS(text_of({"reconstruct", "s0", "twin"}), "A design rebuilt from 2 sherds");
  CHECK_HAS(text_of({"compare", "s0", "twin"}), "Where they meet");
  const Texts similar{"similar", "r0", "--at=12,12,0", "--radius", "8", "--top", "1"};
  CHECK_HAS(text_of(similar), "file units");
  Ask({"set", "r0", "--units", "cm"});
  CHECK(text_of(similar).find("file units") == std::string::npos);
  Ask({"identify", name, "--figure", "f.svg"});
  CHECK(Shell("/usr/bin/python3 -c \"import xml.dom.minidom as x; "
              "print(x.parse('f.svg').getElementsByTagName('title')[0].firstChild.data)\"")
            .out == "Hits for " + name + "\n");
}

}  // namespace ostraca

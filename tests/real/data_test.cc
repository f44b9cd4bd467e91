// Real scans and drawings, read in place from the folder that OSTRACA_TEST_DATA names.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <regex>
#include <set>
#include <thread>

#include "base/files.h"
#include "evaluation/datasets.h"
#include "evaluation/metrics.h"
#include "indexer/whole_file.h"
#include "io/png.h"
#include "io/readers.h"
#include "io/writers.h"
#include "service/search.h"
#include "synthetic/sherd.h"
#include "tests/support/daemon.h"
#include "tests/support/forms.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

const ScanOptions kRealScale{.mm_per_px = 0.1};

std::optional<fs::path> Data() {
  const char* folder = std::getenv("OSTRACA_TEST_DATA");
  if (folder != nullptr && fs::exists(folder)) return folder;
  std::cout << "SKIPPED: no real data; set OSTRACA_TEST_DATA\n";
  return std::nullopt;
}

// The points of a scan that faces +z, joined into triangles on a grid of 0.3 mm.
RawSurface Meshed(const RawSurface& points) {
  std::map<std::pair<int, int>, std::uint64_t> cells;
  RawSurface mesh;
  for (const FilePoint& point : points.points) {
    if (cells.try_emplace({cvFloor(point[0] / 0.3), cvFloor(point[1] / 0.3)}, mesh.points.size())
            .second)
      mesh.AddPoint(point);
  }
  for (const auto& [cell, corner] : cells) {
    const auto [x, y] = cell;
    if (!cells.contains({x + 1, y}) || !cells.contains({x + 1, y + 1}) ||
        !cells.contains({x, y + 1}))
      continue;
    mesh.AddPolygon(
        std::array{corner, cells[{x + 1, y}], cells[{x + 1, y + 1}], cells[{x, y + 1}]});
  }
  return mesh;
}

}  // namespace

TEST_CASE("a real sherd that is copied slowly into a watched folder is found by its design") {
  const std::optional<fs::path> data = Data();
  if (!data) return;
  const CliFixture fixture;
  fixture.Ask({"design", "add", *data / "designs/48.png", "--mm-per-px", "0.1"});
  fixture.Ask({"add", *data / "sherds/scans/s01.xyz"});
  fs::create_directory(fixture / "in");
  const Daemon daemon(fixture, "", {"--watch", "in"});
  const Bytes scan = ReadFile(*data / "sherds/scans/s09.xyz");
  const std::size_t piece = scan.size() / 4 + 1;
  for (std::size_t at = 0; at < scan.size(); at += piece) {
    std::ofstream(fixture / "in/s09.xyz", std::ios::app) << AsText(scan).substr(at, piece);
    std::this_thread::sleep_for(std::chrono::seconds(3));
  }
  REQUIRE(Eventually([&] { return daemon.Get("/api/objects/s09").status == 200; }));
  CHECK(Sha256(AsBytes(daemon.Get("/api/originals/s09").body)) == Sha256(scan));
  CHECK(fixture.Ask({"check"})["originals"] == 3);
  const Json best = fixture.Ask({"find", "48"})["hits"][0];
  CHECK(best["object"] == "s09");
  CHECK(best["verdict"] == "match");
}

TEST_CASE("real sherds and their designs find each other, in any orientation and form") {
  const std::optional<fs::path> data = Data();
  if (!data) return;
  const Scratch folder;
  MakeRealArchive(*data, folder.path());
  const Context context(folder.path(), Archive::Access::kRead, AllCores());
  int first = 0;
  int ten = 0;
  int matched = 0;
  int matched_without_design = 0;
  Random random(1);
  bool has_tried_forms = false;
  const auto labels = ReadSherdLabels(*data / "sherds/labels.csv");
  for (const auto& [sherd, design] : labels) {
    const std::vector<Match> hits = Identify(context, {{sherd}}).hits;
    first += hits.at(0).design == design ? 1 : 0;
    ten += static_cast<int>(std::ranges::count(hits, design, &Match::design));
    matched += hits[0].design == design && hits[0].verdict == Verdict::kMatch ? 1 : 0;
    matched_without_design +=
        hits.at(hits[0].design == design ? 1 : 0).verdict == Verdict::kMatch ? 1 : 0;
    const fs::path points = *data / "sherds/scans" / (sherd + ".xyz");
    if (hits[0].design != design || hits[0].score < 1.15 * hits.at(1).score || !fs::exists(points))
      continue;

    const RawSurface surface = ReadSurface(ReadWholeFile(points, {}, {}));
    std::vector<Form> forms{
        {"rotated", {"a.ply", EncodePly(Moved(surface, RandomRotation(random)))}},
        {"face down", {"a.ply", EncodePly(Moved(surface, cv::Matx33d::diag({-1, 1, -1})))}},
        {"depth image", {"a.png", EncodePng(RenderDepthImage(surface, 0.1))}}};
    if (!std::exchange(has_tried_forms, true)) {
      std::ranges::copy(PointForms(surface), std::back_inserter(forms));
      std::ranges::copy(MeshForms(Meshed(surface)), std::back_inserter(forms));
    }
    for (const Form& form : forms) {
      INFO(points, " ", form.what);
      CHECK(Identify(context, {{form.file.name, form.file, kRealScale}}).hits.at(0).design ==
            design);
    }
  }
  CHECK(has_tried_forms);
  // The README claims 16 first and 9 matches. One sherd is allowed for rounding on other
  // processors.
  CHECK(matched >= 8);
  CHECK(matched_without_design <= 1);
  CHECK(first >= 15);
  CHECK(ten >= 16);

  std::map<std::string, std::set<std::string>> sherds_by_design;
  for (const auto& [sherd, design] : labels) sherds_by_design[design].insert(sherd);
  double precision_sum = 0;
  for (const auto& [design, sherds] : sherds_by_design) {
    const std::vector<Match> hits = FindSherds(context, {{design}, {.top = 100}}).hits;
    std::vector<bool> is_relevant;
    is_relevant.reserve(hits.size());
    for (const Match& hit : hits) is_relevant.push_back(sherds.contains(hit.object));
    precision_sum += AveragePrecision(is_relevant, sherds.size());
  }
  CHECK(precision_sum / static_cast<double>(sherds_by_design.size()) >= 0.95);
}

TEST_CASE("the real tray gives two sherds") {
  const std::optional<fs::path> data = Data();
  if (!data) return;
  const std::vector<ExtractedObject> parts =
      Extract({ReadWholeFile(*data / "tray/two-sherds.xyz", {}, {}), Collection::kObjects});
  REQUIRE(parts.size() == 2);
  for (const ExtractedObject& part : parts) CHECK(part.findings.extent.value().area_mm2 > 2000);
}

TEST_CASE("public format test files have the counts that their list states") {
  const std::optional<fs::path> data = Data();
  if (!data) return;
  const std::string list(AsText(ReadFile(*data / "formats/README.md")));
  const std::regex row(R"(\| (\w+/\S+) \|(.*)\|)");
  int read = 0;
  for (auto match = std::sregex_iterator(list.begin(), list.end(), row);
       match != std::sregex_iterator(); ++match) {
    const fs::path path = *data / "formats" / (*match)[1].str();
    const std::string content = (*match)[2];
    if (path.extension() == ".bin" || path.extension() == ".png") continue;
    CAPTURE(path);
    const SourceFile file = ReadWholeFile(path, {}, {});

    CHECK_FALSE(ReadSurface(file).points.empty());
    ++read;
    std::smatch count;
    if (std::regex_search(content, count, std::regex(R"(vertex (\d+))")))
      CHECK(ReadPly(file.bytes).points.size() == std::stoul(count[1]));
    if (std::regex_search(content, count, std::regex(R"((\d+) v,)")))
      CHECK(ReadObj(file.bytes).points.size() == std::stoul(count[1]));
    if (std::regex_search(content, count, std::regex(R"((?:ascii|binary), (\d+) f)")))
      CHECK(ReadStl(file.bytes).faces.size() == std::stoul(count[1]));
  }
  CHECK(read > 50);
}

}  // namespace ostraca

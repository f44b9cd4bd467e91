#include <algorithm>
#include <opencv2/core.hpp>
#include <tuple>

#include "io/readers.h"
#include "service/display.h"
#include "tests/support/forms.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

const RawSurface& SmallMesh() {
  static const RawSurface kMesh =
      SimulateSherd(SimulateDesign(1), 1, {.face = {.min_area_mm2 = 40, .max_area_mm2 = 50}})
          .surface;
  return kMesh;
}

double DistanceMm(const FilePoint& read, double mm_per_unit, const FilePoint& written) {
  return cv::norm(cv::Vec3d(read.data()) * mm_per_unit - cv::Vec3d(written.data()));
}

RawSurface Read(const std::string& name, const std::string& text) {
  return ReadSurface({name, ToBytes(text)});
}

std::string PlyHeader(const std::string& format, const std::string& vertices,
                      const std::string& more = "") {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float "
      "z\n{}end_header\n",
      format, vertices, more);
}

}  // namespace

TEST_CASE("every form of a point file gives the same points") {
  for (const Form& form : PointForms(SmallMesh())) {
    CAPTURE(form.what);
    const RawSurface read = ReadSurface(form.file);
    CHECK(read.dropped_points == (form.what == "stray NaN" ? 2 : 0));
    CHECK(std::ranges::equal(read.points, SmallMesh().points, [](const auto& a, const auto& b) {
      return DistanceMm(a, 1, b) < 1e-4;
    }));
  }
}

TEST_CASE("every form of a mesh gives the same welded triangles") {
  for (const Form& form : MeshForms(SmallMesh())) {
    CAPTURE(form.what);
    const RawSurface read = ReadSurface(form.file);
    CHECK(read.points.size() <= SmallMesh().points.size());
    CHECK(std::ranges::equal(
        read.faces, SmallMesh().faces, [&](const Triangle& a, const Triangle& b) {
          return std::ranges::equal(a, b, [&](auto i, auto j) {
            return DistanceMm(read.points[i], form.mm_per_unit, SmallMesh().points[j]) < 1e-4;
          });
        }));
  }
}

TEST_CASE("polygons become triangles, and faces without area go") {
  const RawSurface quad =
      Read("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 1 0\nf 1 2 3 4\nf 1 4 5\n");
  CHECK(quad.points.size() == 4);
  CHECK(quad.faces == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}});
}

TEST_CASE("values beyond those that a PLY header lists for a row are passed over") {
  const std::string faces = "element face 2\nproperty list uchar int vertex_indices\n";
  CHECK(Read("a.ply",
             PlyHeader("ascii", "3", faces) + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 0.5 9\n3 2 1 0 0.5 9\n")
            .faces.size() == 2);
}

TEST_CASE("a mesh that is cut anywhere is refused, unless its format has no count to tell by") {
  Random random(1);
  for (const Form& form : MeshForms(SmallMesh())) {
    if (form.file.name == "a.obj") continue;
    for (int trial = 0; trial < 10; ++trial) {
      CAPTURE(form.what);
      SourceFile cut = form.file;
      cut.bytes.resize(
          static_cast<std::size_t>(random.Between(1, static_cast<int>(cut.bytes.size()) - 30)));
      CHECK(ErrorOf([&] { std::ignore = ReadSurface(cut); }).kind() == ErrorKind::kBadInput);
    }
  }
}

TEST_CASE("a file with flipped bytes is read or refused, and never worse") {
  Random random(2);
  std::vector<Form> forms = MeshForms(SmallMesh());
  std::ranges::copy(PointForms(SmallMesh()), std::back_inserter(forms));
  for (const Form& form : forms) {
    for (int trial = 0; trial < 30; ++trial) {
      SourceFile damaged = form.file;
      const int max_offset = trial % 2 == 0 ? 400 : static_cast<int>(damaged.bytes.size()) - 1;
      damaged.bytes[static_cast<std::size_t>(random.Between(0, max_offset))] =
          static_cast<std::uint8_t>(random.Between(0, 255));
      try {
        const RawSurface read = ReadSurface(damaged);
        CHECK(std::ranges::all_of(read.faces, [&](const Triangle& face) {
          return std::ranges::max(face) < read.points.size();
        }));
      } catch (const Error& error) {
        CHECK(error.kind() != ErrorKind::kInternal);
      }
    }
  }
}

TEST_CASE("empty, lying and ambiguous files are refused for their true reason") {
  const std::string points(AsText(PointForms(SmallMesh()).front().file.bytes));
  CHECK_REFUSED(Read("a.xyz", ""), "is empty");
  CHECK_REFUSED(Read("a.xyz", std::string(5000, '\0')), "zero bytes");
  CHECK_REFUSED(Read("a.xyz", points + std::string(5000, '\0')), "unfinished copy");
  CHECK_REFUSED(Read("a.xyz", points + std::string(500, '\0')), "not a point");
  CHECK_REFUSED(Read("a.xyz", points.substr(0, points.size() - 3)), "cut short");
  CHECK_REFUSED(Read("a.xyz", points + "1.0 2.0\n" + points), "not a point of three numbers");
  CHECK_REFUSED(Read("a.xyz", "<html>Not found</html>\n"), "not a point file");
  CHECK_REFUSED(Read("a.xyz", PlyHeader("ascii", "1") + "1 2 3\n"), "holds PLY data");
  CHECK_REFUSED(Read("a.xyz", "nan nan nan\nnan nan nan\n1 2 3\n"), "NaN");
  CHECK_REFUSED(Read("a.xyz", "1,5,2,25,3,75\n1,6,2,26,3,76\n"), "ambiguous");
  CHECK_REFUSED(Read("a.pts", "90000\n" + points), "of 90000");
  CHECK_REFUSED(Read("a.ply", points), "does not start as a PLY");
  CHECK_REFUSED(Read("a.ply", PlyHeader("binary_little_endian", "90000000") + std::string(24, 'x')),
                "ends at vertex 2 of 90000000");
  CHECK_REFUSED(Read("a.ply", PlyHeader("ascii", "4000000000")), "limit of 100 million");
  CHECK_REFUSED(Read("a.ply", PlyHeader("ascii", "1") + "1 2 3\n4 5 6\n"),
                "more data than its header");
  CHECK_REFUSED(Read("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), "beyond the 3");
  CHECK_REFUSED(Read("a.off", "OFF\n90000000 1 0\n0 0 0\n"), "ends at vertex 1");
  CHECK_REFUSED(Read("a.gltf", R"({"extensionsRequired": ["ACME_compression"]})"),
                "ACME_compression");
}

TEST_CASE("a damaged first row is refused, where a title with numbers in it is passed over") {
  const std::string rows = "4.5 5.5 6.5\n7.5 8.5 9.5\n";
  CHECK_REFUSED(Read("a.xyz", "1.5 2.S 3.5\n" + rows), "line 1");
  CHECK_REFUSED(Read("a.xyz", "x,y,z\n1.5,,3.5\n4.5,5.5,6.5\n"), "line 2");
  for (const char* title : {"12 May 2024\n", "640 480\n", "Scale 0.1 0.1\n", "0.1 0.1 mm\n"}) {
    CHECK(Read("a.xyz", title + rows).points.size() == 2);
  }
}

TEST_CASE("a Unicode minus sign is read as a minus, in any row of a point file") {
  CHECK(Read("a.xyz", "\u22121.5 2 3\n4 5 25e\u22122\n\u22127 \u22128 \u22129\n").points ==
        std::vector<FilePoint>{{-1.5, 2, 3}, {4, 5, 0.25}, {-7, -8, -9}});
}

TEST_CASE("notes and catalogues are no scans, which is not a fault in them") {
  CHECK(ErrorOf([] { Read("notes.txt", "Scanned on Tuesday.\n"); }).kind() == ErrorKind::kNotAScan);
  CHECK(ErrorOf([] { Read("list.csv", "id,width,height\n1,20,30\n2,25,31\n"); }).kind() ==
        ErrorKind::kNotAScan);
  CHECK(ErrorOf([] { Read("._a.xyz", "1 2 3\n"); }).kind() == ErrorKind::kNotAScan);
}

TEST_CASE("a glTF file may name no file outside its own folder") {
  for (const char* uri :
       {"../a.bin", "/etc/a.bin", "x/../../a.bin", "%2E%2E/a.bin", "file:///a.bin"}) {
    CHECK_REFUSED(SidecarNames(Format::kGltf,
                               AsBytes(fmt::format(R"({{"buffers": [{{"uri": "{}"}}]}})", uri))),
                  "outside its own folder");
  }
}

TEST_CASE("a percent sign in the name of a glTF file's buffer need not be escaped") {
  CHECK(SidecarNames(Format::kGltf,
                     AsBytes(R"({"buffers": [{"uri": "50%.bin"}, {"uri": "a%20b"}]})")) ==
        std::vector<std::string>{"50%.bin", "a b"});
}

}  // namespace ostraca

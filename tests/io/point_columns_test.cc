#include <algorithm>
#include <functional>

#include "io/readers.h"
#include "io/table.h"
#include "io/writers.h"
#include "tests/support/awkward.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

const GriddedSherd& Grid() {
  static const GriddedSherd kGrid(ClearSherd(1, 0).surface);
  return kGrid;
}

using Row = std::function<std::string(const FilePoint&, cv::Point)>;

// A row for each cell of the sherd, and with `missing` for each other cell too.
SourceFile Write(std::string text, const Row& row, const Row& missing = {}) {
  for (cv::Point cell(1, 1); cell.y < Grid().mask.rows; ++cell.y) {
    for (cell.x = 1; cell.x < Grid().mask.cols; ++cell.x) {
      const Row& write = Grid().mask(cell) != 0 ? row : missing;
      if (write) text += write(Grid().At(cell, Grid().height(cell) + 1), cell) + "\n";
    }
  }
  return {"a.csv", ToBytes(text)};
}

// {0} to {2} are x, y and z; {3} and {4} the row and column; {5} a running number; {6} a colour.
Row As(const std::string& form) {
  return [form](const FilePoint& at, cv::Point cell) {
    const auto text = [](double value) { return fmt::format("{:.4f}", value); };
    return fmt::format(fmt::runtime(form), text(at[0]), text(at[1]), text(at[2]), cell.y, cell.x,
                       1000 * cell.y + cell.x, (cell.x * 7919 + cell.y * cell.y * 31) % 256);
  };
}

void CheckPoints(const RawSurface& read) {
  static const RawSurface kPlain = ReadSurface(Write("", As("{0} {1} {2}")));
  CHECK((read.points == kPlain.points));
}

}  // namespace

TEST_CASE("a header is believed, and names or numbers before x are passed over") {
  for (const auto& [header, form] : std::vector<std::pair<std::string, std::string>>{
           {"# y x z\n", "{1} {0} {2}"},
           {"# Scanned on Tuesday\n# Columns: y x z\n", "{1},{0},{2}"},
           {"Point,Northing,Easting,Elevation\n", "{5},{1},{0},{2}"},
           {"Point ID Northing Easting Height\n", "{5} {1} {0} {2}"},
           {"\"RGB:0\",\"RGB:1\",\"Points:0\",\"Points:1\",\"Points:2\"\n", "{6},{6},{0},{1},{2}"},
           {"//Z;Position X;y_coord\n", "{2};{0};{1}"},
           {"\"y\" \"x\" \"z\"\n", "\"{5}\" {1} {0} {2}"},
           {"", "P{5},{0},{1},{2}"},
           {"", "{5} {0} {1} {2}"},
           {"", "{0} {1} {2} {6} {6} {6}"}}) {
    INFO(header, form);
    CheckPoints(ReadSurface(Write(header, As(form))));
  }
}

TEST_CASE("units in a header give the scale, for each axis") {
  const RawSurface read =
      ReadSurface({"a.xyz", ToBytes("X [mm] Y [mm] Z [\u00B5m]\n1 2 3000\n4 5 6000\n")});
  CHECK(read.mm_per_unit == 1);
  CHECK(read.points.at(1)[2] == doctest::Approx(6));
}

TEST_CASE("columns that nothing settles are asked for, and the answer is taken") {
  for (const char* form : {"{3} {4} {0} {1} {2}", "{6} {6} {0} {1} {2}"}) {
    const SourceFile file = Write("", As(form));
    CHECK_REFUSED(ReadSurface(file),
                  "may be columns 3,4,5 rather than the first; choose x, y and z with --columns");
    CheckPoints(ReadSurface(file, {.columns = "3,4,5"}));
  }
  const SourceFile named = Write("Hoch;Rechts;Tiefe\n", As("{1};{0};{2}"));
  CheckPoints(ReadSurface(named, {.columns = "Rechts,Hoch,Tiefe"}));
  CHECK_REFUSED(ReadSurface(named, {.columns = "1,2,9"}), "no rows with numbers in the columns");
}

TEST_CASE("the units in a header hold for columns that are chosen too") {
  const SourceFile file = Write("X (mm),Y (mm),Z (um)\n", As("{0},{1},{2}"));
  CHECK((ReadSurface(file, {.columns = "1,2,3"}).points == ReadSurface(file).points));
  CHECK(ReadSurface(file, {.columns = "1,3,2"}).points.at(0)[1] ==
        ReadSurface(file).points.at(0)[2]);
}

TEST_CASE("a label in another encoding is refused, though a column that is not read may be so") {
  CHECK(ReadColumns(AsBytes("id,note\ns1,caf\xE9\n"), {{"id"}}).size() == 1);
  CHECK_REFUSED(ReadColumns(AsBytes("id,note\ncaf\xE9,x\n"), {{"id"}}), "row 2 is not UTF-8");
}

TEST_CASE("missing points are dropped and counted, however they are spelled") {
  for (const char* missing : {"0,0,0", "{0},{1},", "{0},{1},-9999", "{0},{1},32767", "{0},{1},NULL",
                              "{0},{1},0", "-999,-999,-999"}) {
    INFO(std::string(missing));
    const RawSurface read = ReadSurface(Write("x,y,z\n", As("{0},{1},{2}"), As(missing)));
    CheckPoints(read);
    CHECK(read.dropped_points + read.points.size() ==
          static_cast<std::size_t>((Grid().mask.rows - 1) * (Grid().mask.cols - 1)));
  }
}

TEST_CASE("an Esri grid is read as its cells, and a bare matrix is refused as one") {
  const std::string grid =
      "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -1\n1 2 -1\n4 5 6\n";
  CHECK(ReadSurface({"a.asc", ToBytes(grid)}).points ==
        std::vector<FilePoint>{{11, 23, 1}, {13, 23, 2}, {11, 21, 4}, {13, 21, 5}, {15, 21, 6}});
  CHECK_REFUSED(ReadSurface({"a.asc", ToBytes(grid.substr(0, grid.size() - 4))}),
                "ends at row 1 of 2");
  std::string matrix;
  for (int i = 1; i <= 80 * 80; ++i)
    matrix += fmt::format("{:.2f}{}", std::sin(i), i % 80 == 0 ? '\n' : ',');
  CHECK_REFUSED(ReadSurface({"a.csv", ToBytes(matrix)}), "is a matrix of heights");
}

TEST_CASE("an unfinished copy is refused, but zeros for missing points are not") {
  RawSurface cloud = Grid().Mesh();
  cloud.faces.clear();
  Random random(1);
  for (const RawSurface& surface : {cloud, Grid().Mesh()}) {
    for (int trial = 0; trial < 5; ++trial) {
      Bytes bytes = EncodePly(surface);
      std::fill(bytes.begin() + random.Between(2000, static_cast<int>(bytes.size()) - 5000),
                bytes.end(), 0);
      CHECK_REFUSED(ReadSurface({"a.ply", bytes}), "unfinished copy");
    }
  }
  const std::size_t valid = cloud.points.size();
  cloud.points.insert(cloud.points.begin(), 1000, FilePoint());
  cloud.points.resize(valid + 3000);
  CHECK(ReadSurface({"a.ply", EncodePly(cloud)}).points.size() == valid);
}

TEST_CASE("an OBJ file may wrap its lines and lack its last line break, but not end in mid-line") {
  const RawSurface mesh = Grid().Mesh();
  std::string text;
  for (const auto& [x, y, z] : mesh.points)
    text += fmt::format("v {:.4f} {:.4f} \\\n {:.4f}\n", x, y, z);
  const std::size_t faces_start = text.size();
  for (const auto& [a, b, c] : mesh.faces) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  text.pop_back();
  CHECK(ReadSurface({"a.obj", ToBytes(text)}).faces.size() == mesh.faces.size());
  const std::size_t middle = text.find('\n', (faces_start + text.size()) / 2);
  for (const std::size_t size : {middle, middle - 1, middle - 6, text.size() - 1, faces_start - 4})
    CHECK_REFUSED(ReadSurface({"a.obj", ToBytes(text.substr(0, size))}), "cut short");
}

TEST_CASE("PLY strips become triangles that all face one way") {
  const RawSurface read = ReadSurface(
      {"a.ply", ToBytes("ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float "
                        "y\nproperty float z\n"
                        "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                        "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 2 0\n8 0 1 2 3 -1 2 3 4\n")});
  CHECK(read.faces.size() == 3);
  CHECK(WindingDirection(read)[2] == doctest::Approx(1));
}

}  // namespace ostraca

// The rules of adding, replacing and correcting, through the service and a real worker.

#include <filesystem>

#include "base/json.h"
#include "io/writers.h"
#include "service/reindex.h"
#include "service/search.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

using Ids = std::vector<std::string>;

struct ServiceFixture {
  ServiceFixture() {
    ArchiveFolder::Create(folder.path());
    Reopen();
  }

  void Reopen() { context.emplace(folder.path(), Archive::Access::kWrite, AllCores()); }

  AddedFile Add(const std::string& name, const Bytes& bytes, const IngestOptions& options = {}) {
    return AddFiles(*context, {{name, bytes}}, options).at(0);
  }

  [[nodiscard]] Ids Listed() const {
    Ids ids;
    for (const Summary& object : ListObjects(*context).objects) ids.push_back(object.id);
    return ids;
  }

  [[nodiscard]] ShowResult Show(const std::string& id) const { return ShowObject(*context, {id}); }

  Scratch folder;
  std::optional<Context> context;
  Bytes first = SherdFile(1).bytes;
  Bytes second = SherdFile(2).bytes;
};

RawSurface ToMetres(const RawSurface& surface) {
  return Moved(surface, cv::Matx33d::eye() * 0.001);
}

}  // namespace

TEST_CASE_FIXTURE(ServiceFixture,
                  "adding again is unchanged, a duplicate, or refused with the remedy") {
  CHECK(Add("a.ply", first).outcome == Outcome::kAdded);
  CHECK(Add("a.ply", first).outcome == Outcome::kUnchanged);
  CHECK(Add("a.ply", first, {.settings = {.mm_per_px = 0.1}, .replace = true}).outcome ==
        Outcome::kUnchanged);
  const AddedFile duplicate = Add("b.ply", first);
  CHECK(duplicate.outcome == Outcome::kDuplicate);
  CHECK(duplicate.objects.at(0).id == "a");
  CHECK_HAS(Add("a.ply", first, {.settings = {.units = Units::kCm}}).message, "ostraca set");
  const AddedFile clash = Add("a.ply", second);
  CHECK(clash.outcome == Outcome::kFailed);
  CHECK_HAS(clash.message, "--prefix");
  CHECK_HAS(clash.message, "--replace");
  CHECK(Listed() == Ids{"a"});
}

TEST_CASE_FIXTURE(ServiceFixture,
                  "a dry run reports what a real one then does, and stores nothing") {
  const std::vector<NamedBytes> batch{
      {"a.ply", first}, {"b.ply", first}, {"x/a.ply", second}, {"c.ply", {}}, {"d.ply", second}};
  const std::vector expected{Outcome::kAdded, Outcome::kDuplicate, Outcome::kFailed,
                             Outcome::kFailed, Outcome::kAdded};
  CHECK(std::ranges::equal(AddFiles(*context, batch, {.dry_run = true}), expected, {},
                           &AddedFile::outcome));
  CHECK(Listed().empty());
  CHECK(std::filesystem::is_empty(folder / "originals"));
  CHECK(std::ranges::equal(AddFiles(*context, batch, {}), expected, {}, &AddedFile::outcome));
  CHECK(Listed() == Ids{"a", "d"});
}

TEST_CASE_FIXTURE(
    ServiceFixture,
    "replacing keeps the key and the earlier original, and only the new version is searched") {
  AddFiles(*context, {DesignFile(1), DesignFile(2)}, {Collection::kDesigns, kSimulatedScale});
  Add("a.ply", first);
  const ShowResult before = Show("a");
  CHECK(Add("a.ply", second, {.replace = true}).outcome == Outcome::kReplaced);
  CHECK(Show("a").summary.key == before.summary.key);
  CHECK(Show("a").earlier.at(0).original.file.sha256 == Sha256(first));
  CHECK(std::filesystem::exists(before.stored_at));
  CHECK(Identify(*context, {{"a"}}).hits.at(0).design == "d2");
  CHECK(FindSherds(*context, {{"d1"}}).hits.size() == 1);
  CHECK(RemoveObjects(*context, {{"a"}}).deleted_originals.size() == 2);
}

TEST_CASE_FIXTURE(ServiceFixture, "nothing renumbers a tray") {
  const Bytes tray = EncodePly(SimulatedTray(3, true));
  Add("tray.ply", tray);
  REQUIRE(Listed() == Ids{"tray-1", "tray-2", "tray-3"});
  const FilePoint third = Show("tray-3").face->centre;
  CHECK(RemoveObjects(*context, {{"tray-1"}}).kept_originals.size() == 1);
  RenameObject(*context, {"tray-2", "1931.7"});
  CHECK(Add("tray.ply", tray).outcome == Outcome::kUnchanged);
  CHECK(Reindex(*context, {true}).renewed == 2);
  CHECK(Listed() == Ids{"1931.7", "tray-3"});
  CHECK(cv::norm(cv::Vec3d(Show("tray-3").face->centre.data()) - cv::Vec3d(third.data())) < 0.01);

  const Bytes rescanned = EncodePly(Moved(SimulatedTray(4, true), cv::Matx33d::eye(), {1, 1, 0}));
  CHECK_HAS(Add("tray.ply", rescanned).message, "--replace");
  Add("tray.ply", rescanned, {.replace = true});
  CHECK(Listed() == Ids{"1931.7", "tray-3", "tray-4"});
  CHECK(Show("1931.7").earlier.size() == 1);
  CHECK(Show("tray-3").face->centre[1] == doctest::Approx(third[1] + 1).epsilon(0.01));
  CHECK_HAS(Add("tray.ply", first, {.replace = true}).message, "cannot be a new version");
}

TEST_CASE_FIXTURE(ServiceFixture, "stating the units of a tray that was stored whole splits it") {
  const std::uint64_t key =
      Add("tray.ply", EncodePly(ToMetres(SimulatedTray(2, true)))).objects.at(0).key;
  CHECK(Show("tray").summary.kind == Kind::kRelief);
  CHECK_REFUSED(Identify(*context, {{"tray"}}), "set --units");
  SetOptions(*context, {"tray", {.units = Units::kM}});
  CHECK(Listed() == Ids{"tray-1", "tray-2"});
  CHECK(Show("tray-1").summary.key == key);
  CHECK(Show("tray-2").summary.kind == Kind::kSherd);
}

TEST_CASE_FIXTURE(ServiceFixture, "corrections take effect, and outlast a reindex") {
  Add("a.ply", EncodePly(ClearSherd(1, 0, true).surface));
  SetOptions(*context, {.name = "a", .flip = true});
  SetOptions(*context, {.name = "a", .outline = {{-10, -10}, {10, -10}, {10, 10}, {-10, 10}}});
  const ShowResult corrected = Show("a");
  CHECK(corrected.face->normal[2] < -0.9);
  CHECK(corrected.summary.extent->area_mm2 == doctest::Approx(360).epsilon(0.1));
  Reindex(*context, {true});
  CHECK(Json(Show("a")) == Json(corrected));
  CHECK_REFUSED(SetOptions(*context, {.name = "a", .outline = {{500, 0}, {510, 0}, {510, 10}}}),
                "within the sherd's outline");
  CHECK_REFUSED(SetOptions(*context, {"a", {.polarity = Polarity::kDark}}), "is a 3D file");
  CHECK(Json(Show("a")) == Json(corrected));
}

}  // namespace ostraca

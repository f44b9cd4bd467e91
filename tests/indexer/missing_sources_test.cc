#include "indexer/missing_sources.h"

#include <filesystem>
#include <set>

#include "service/reindex.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE_FIXTURE(CliFixture, "successive nightly runs check every source") {
  Archive archive(*this / "archive", Archive::Access::kWrite);
  const Features features{{.findings = {.kind = Kind::kSherd}}, Pattern()};
  std::set<std::uint64_t> all;
  const auto add = [&](int count) {
    for (int i = 0; i < count; ++i)
      all.insert(archive.Store({{{.id = std::to_string(all.size())}, features}}).at(0).key);
  };
  CHECK(SelectNightlyKeys(archive, 1, 4).empty());
  add(2);
  // Extracting again leaves a gap among the keys, which must not add a group.
  for (int i = 0; i < 20; ++i) archive.Store({{archive.Get(*all.begin()), features}});
  add(2);
  for (const std::uint64_t night : {1U, 2U})
    CHECK(SelectNightlyKeys(archive, night, 4).size() == 4);

  add(7);
  std::set<std::uint64_t> checked;
  for (std::uint64_t night = 5; night < 9; ++night) {
    const std::vector<std::uint64_t> keys = SelectNightlyKeys(archive, night, 4);
    CHECK(keys.size() <= 4);
    checked.insert(keys.begin(), keys.end());
  }
  CHECK(checked == all);
}

TEST_CASE_FIXTURE(CliFixture, "a night marks a source that has gone, and one that is back") {
  const std::filesystem::path source = Write("r0.ply", SmallRelief(0).bytes);
  Ask({"add", source, "--kind", "relief"});
  Context context(*this / "archive", Archive::Access::kWrite, {});
  std::filesystem::remove(source);
  CHECK(Reindex(context, {.retry = false}).missing_sources == Texts{"r0"});
  Write("r0.ply", SmallRelief(0).bytes);
  CHECK(Reindex(context, {.retry = false}).missing_sources.empty());
}

}  // namespace ostraca

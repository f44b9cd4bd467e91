// Features from another release or other weights.

#include <filesystem>
#include <regex>

#include "base/installation.h"
#include "features/segmentation/weights.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

struct UpgradeFixture : CachedFixture {
  // As if another release had made its features. `%` stands for the current version, and
  // `%,pattern9` for that with another version of the pattern.
  void SetVersion(const std::string& id, std::string version) const {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    Record record =
        archive.Find(id[0] == 'd' ? Collection::kDesigns : Collection::kObjects, id).value();
    if (version.starts_with('%')) {
      const std::string artefact = version.substr(1, version.size() - 2);
      version =
          std::regex_replace(record.stamp, std::regex(artefact + "[0-9]+"), "") + version.substr(1);
    }
    record.stamp = version;
    archive.Store({{record}});
  }

  void CheckRefused(const Texts& words) const {
    const Finished refused = Run(words);
    CHECK(refused.status == 1);
    CHECK(refused.out.empty());
    CHECK_HAS(refused.err, "ostraca reindex");
  }

  const Texts similar{"similar", "r0", "--at=12,12,0", "--radius", "8", "--top", "30"};
  const Json reindexed = Ask({"reindex"});  // The match graph affects the odds of hits.
  const Json found = Ask({"find", "d1"});
  const Json identified = Ask({"identify", "s1"});
  const Json alike = Ask(similar);
};

}  // namespace

TEST_CASE_FIXTURE(UpgradeFixture, "a search that would miss objects fails, and the others answer") {
  SUBCASE("older") { SetVersion("s1", "0"); }
  SUBCASE("newer") { SetVersion("s1", "z"); }
  CheckRefused({"find", "d1"});
  CheckRefused(similar);
  CHECK(Ask({"find", "d1", "--among", "s0"})["hits"].size() == 1);
  CHECK(Ask({"identify", "s1"}) == identified);
  CHECK(Ask({"reindex"})["renewed"] == 1);
  CHECK(Ask({"find", "d1"}) == found);
}

TEST_CASE_FIXTURE(UpgradeFixture,
                  "new curves or descriptors need no original, and leave the shapes in use") {
  SUBCASE("curves") { SetVersion("s1", "%,curves9"); }
  SUBCASE("descriptors") {
    for (const char* id : {"s1", "d1"}) SetVersion(id, "%,pattern9");
    CheckRefused({"identify", "s0"});
  }
  fs::remove_all(*this / "archive/originals");
  CheckRefused({"find", "d1"});
  CHECK(Ask(similar) == alike);
  CHECK(Ask({"reindex"})["failed"].empty());
  CHECK(Ask({"find", "d1"}) == found);
  CHECK(Ask(similar) == alike);
}

TEST_CASE_FIXTURE(UpgradeFixture, "new shapes leave the patterns in use") {
  for (const char* id : {"s1", "r0"}) SetVersion(id, "%,shape9");
  CheckRefused(similar);
  CHECK(Ask({"find", "d1"}) == found);
  CHECK(Ask({"reindex"})["renewed"] == 2);
  CHECK(Ask(similar) == alike);
  CHECK(Ask({"find", "d1"}) == found);
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(UpgradeFixture,
                  "one that cannot be renewed is named, and does not stop the search") {
  SetVersion("s0", "0");
  fs::remove(Ask({"show", "s0"})["stored_at"].get<std::string>());
  CHECK(Run({"reindex"}).status == 1);
  const Finished partial = Run({"find", "d1", "--json"});
  CHECK(partial.status == 1);
  CHECK(partial.Parsed()["hits"][0]["object"] == "s1");
  CHECK(Each(partial.Parsed()["failed"], "id") == Texts{"s0"});
  CHECK_HAS(partial.err, "incomplete");
}

TEST_CASE_FIXTURE(UpgradeFixture,
                  "the daemon renews at once, after a release and after new weights") {
  for (const char* id : {"s0", "s1", "d1"}) SetVersion(id, "0");
  const Daemon daemon(*this, "reindex.enabled = false");
  const auto check_whole_or_refused = [&] {
    CHECK(Eventually([&] {
      const Reply reply = daemon.Post("/api/find", About("d1"));
      if (reply.status != 200) CHECK_HAS(reply.body, "being renewed");
      if (reply.status == 200) CHECK(reply.Parsed()["hits"].size() == 3);
      return reply.status == 200;
    }));
  };
  check_whole_or_refused();

  Weights own = DecodeWeights("", ReadFile(DataFile(kShippedWeights)));
  own.note = "another";
  const Json file{{"name", "own.weights"}, {"bytes", ToBase64(EncodeWeights(own))}};
  CHECK(daemon.Send("PUT", "/api/weights", ToText({{"file", file}})).Parsed()["shipped"] == false);
  CHECK(Ask(similar)["hits"] == alike["hits"]);
  check_whole_or_refused();
  CHECK(daemon.Read("/api/status")["stale"] == 0);
}

}  // namespace ostraca

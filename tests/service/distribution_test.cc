// `table` and `links`, and what every CSV file carries.

#include "tests/support/daemon.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

// With a0 and b0 of design d0 too, and a1 of d1.
struct SitesFixture : CachedFixture {
  SitesFixture() {
    Ask({"add", Write("a0.ply", SherdFile(0, 1).bytes), Write("b0.ply", SherdFile(0, 2).bytes),
         Write("a1.ply", SherdFile(1, 1).bytes)});
    Ask({"catalog", "import",
         Write("c.csv", AsBytes("id,site,farm\ns0,<S>,x\ns1,<s>,x\na0,=A,y\na1,=A,x\nb0,B,x\n"))});
  }

  // Each as "first second relation status design".
  [[nodiscard]] Texts Shared(Texts words = {}) const {
    words.insert(words.begin(), {"links", "--by", "Site"});
    const Json links = Ask(words)["links"];
    Texts all;
    for (const Json& link : links) {
      for (const Json& it : link["shared"]) {
        all.push_back(fmt::format(
            "{} {} {} {} {}", link["first"].get<std::string>(), link["second"].get<std::string>(),
            it["relation"].get<std::string>(), it["status"].get<std::string>(),
            it["design"].is_null() ? "-" : it["design"].get<std::string>()));
      }
    }
    return all;
  }
};

}  // namespace

TEST_CASE_FIXTURE(SitesFixture, "a link is confirmed only if decisions join its two ends") {
  CHECK_HAS(Ask({"table", "--by", "site"})["warnings"][0], "not been grouped yet: 6");
  CHECK(Shared().empty());
  Ask({"reindex"});
  CHECK(Shared() == Texts{"<S> =A design proposed d0", "<S> =A design proposed d1",
                          "<S> B design proposed d0", "=A B design proposed d0"});
  Ask({"confirm", "s0", "d0", "--relation", "paddle"});
  CHECK(Shared({"--confirmed"}).empty());
  Ask({"confirm", "b0", "d0"});
  CHECK(Shared({"--confirmed"}) == Texts{"<S> B design confirmed d0"});
  Ask({"confirm", "b0", "s0", "--relation", "paddle"});
  // These two are one design, but nobody has confirmed which.
  Ask({"confirm", "a1", "s1"});
  CHECK(Shared({"--confirmed"}) == Texts{"<S> B paddle confirmed d0", "<S> B design confirmed d0",
                                         "<S> =A design confirmed -"});
  Ask({"reject", "b0", "d0", "--relation", "paddle"});
  Ask({"reject", "a0", "d0"});
  Ask({"hold", "a1"});
  CHECK(Shared({"--where", "farm=x"}).back() == "<S> B design confirmed d0");
  CHECK(Run({"links", "--by", "site", "--csv"}).out.find("=A") == std::string::npos);
}

TEST_CASE_FIXTURE(SitesFixture, "the table counts each sherd once, as confirmed or as proposed") {
  Ask({"reindex"});
  Ask({"confirm", "s0", "d0"});
  Ask({"confirm", "a0", "s0"});
  const Json table = Ask({"table", "--by", "site"});
  CHECK(table["values"] == Json{"", "<S>", "=A", "B"});
  CHECK(Each(table["rows"], "design") == Texts{"d0", "d1", "d2"});
  CHECK(table["rows"][0]["cells"] ==
        Json::parse(R"([{"value": "<S>", "confirmed": ["s0"], "proposed": []},
      {"value": "=A", "confirmed": ["a0"], "proposed": []}, {"value": "B", "confirmed": [], "proposed": ["b0"]}])"));
  CHECK(Run({"table", "--by", "site", "--confirmed", "--where", "farm=y", "--sherds"}).out ==
        "sherd,design,group,status,query,catalog.site,catalog.farm\r\na0,d0,,confirmed,table --by "
        "site --where 'farm=y' --confirmed,'=A,y\r\n");
  CHECK_HAS(Run({"table", "--by", "county"}).err, "there are: site, farm");
  Ask({"links", "--by", "site", "--graphml", "links.graphml"});
  CHECK_HAS(Read("links.graphml"), "&lt;S&gt;");

  CHECK_HAS(Run({"find", "d0", "--csv", "--among", "b0"}).out, ",d0,x,B\r\n");
  CHECK_HAS(Run({"proposals", "--csv"}).out, "catalog.farm,catalog.site\r\n");
  CHECK_HAS(Run({"decisions", "--csv"}).out, "'=A,y,<S>,x\r\n");

  // That a0 is not of d0 contradicts the two confirmations, and the direct one holds.
  Ask({"reject", "a0", "d0"});
  CHECK_HAS(Run({"table", "--by", "site", "--sherds"}).out, "s0,d0,,confirmed");

  const Daemon daemon(*this);
  const HttpClient reader = Holder(*this, daemon, "visitor");
  CHECK(reader.Get("/api/table?by=farm").status == 400);
  for (const char* file : {"table.csv", "table-sherds.csv", "links.csv", "links.graphml"})
    CHECK(reader.Get(fmt::format("/api/{}?by=site", file)).body.find("farm") == std::string::npos);
}

}  // namespace ostraca

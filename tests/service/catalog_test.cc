
#include "service/catalog.h"

#include "base/table.h"
#include "io/table.h"
#include "service/columns.h"
#include "service/search.h"
#include "service/similar.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

struct Catalogued : CachedFixture {
  ImportResult Import(const std::string& text) {
    return ImportCatalog(context, {.bytes = ToBytes(text)});
  }

  [[nodiscard]] std::string Exported() const {
    return std::string(AsText(ExportCatalog(context, {}).bytes));
  }

  Context context{*this / "archive", Archive::Access::kWrite, AllCores()};
};

}  // namespace

TEST_CASE_FIXTURE(Catalogued, "a file as Excel saves it gives the same records") {
  RenameObject(context, {"s1", "0011379"});
  for (const char* text :
       {"id,accession number,site,context\n0011379,1931.70,Süd,\"pit 4,\nlevel 2\"\n",
        "\xEF\xBB\xBF"
        "Finds, 2031;;;\r\n\r\nID;Accession "
        "Number;SITE;Context\r\n;;;\r\n0011379;1931.70;Süd;\"pit 4,\r\nlevel 2\"\r\n",
        "sep=\t\nSite \tId\tContext\tAccession_Number\t\n Su\u0308d\u00A0\t0011379\t\"pit "
        "4,\nlevel 2\"\t1931.70\t"}) {
    Import("id,accession number,site,context\n0011379,,,");
    CHECK(ShowObject(context, {"0011379"}).summary.catalog.empty());
    const ImportResult result = Import(text);
    CHECK(result.unmatched.empty());
    CHECK(result.warnings.empty());
    CHECK(ShowObject(context, {"0011379"}).summary.catalog ==
          CatalogEntry{
              {"accession_number", "1931.70"}, {"context", "pit 4,\nlevel 2"}, {"site", "Süd"}});
  }
  CHECK_REFUSED(Import("id,site\n11379,a"), "there is 0011379");
}

TEST_CASE_FIXTURE(Catalogued,
                  "what is unmatched or ambiguous is named, and a failed import stores nothing") {
  const ImportResult result =
      Import("id,type\ns0,id\ns9,b\ns1,c\ns1,d\ns2,e,f\n,g\ndesign:d0,3\" rim\ns0,id");
  CHECK(result.matched == 2);
  CHECK(Json(result.unmatched)[0] ==
        Json{{"row", 3},
             {"id", "s9"},
             {"message", "nothing has this id"},
             {"notice", {{"cause", "nothing has this id"}, {"code", nullptr}}}});
  CHECK(result.unmatched.at(1).row == 7);
  CHECK(Each(result.failed, "id") == Texts{"s1", "s2"});
  CHECK_FALSE(result.stored);
  CHECK(Exported() == "\xEF\xBB\xBFid\r\nr0\r\ns0\r\ns1\r\ns2\r\n");
  CHECK(Import("id,type\ns0,id\ns9,b\n,g\ndesign:d0,3\" rim\ns0,id").stored);
  CHECK(Exported() ==
        "\xEF\xBB\xBFid,type\r\nr0,\r\ns0,id\r\ns1,\r\ns2,\r\ndesign:d0,\"3\"\" rim\"\r\n");

  CHECK_REFUSED(Import("id,type\nd1,a"), "only a design");
  CHECK(ImportCatalog(context, {.bytes = ToBytes("id,type\nd1,a"), .designs = true}).matched == 1);
  CHECK_REFUSED(Import("name,site\ns0,a"), "column called id");
  CHECK_REFUSED(Import("id,site,Site\ns0,a,b"), "two columns called site");
  CHECK_REFUSED(Import("id,site\ns0,S\xFC"
                       "d"),
                "CSV UTF-8");
  CHECK_REFUSED(Import("id,site\ns0,\"a\ns1,b"), "row 2 opens a quotation");
  CHECK_REFUSED(Import("id" + std::string(6'000'000, ',') + std::string(6'000'000, '\n')),
                "ten million cells");
  CHECK(ImportCatalog(context, {.bytes = ToBytes("ID,Scan name\n7,s0"), .id_column = "scan name"})
            .matched == 1);
  CHECK(ShowObject(context, {"s0"}).summary.catalog ==
        CatalogEntry{{"catalog_id", "7"}, {"type", "id"}});
}

TEST_CASE_FIXTURE(Catalogued, "an export is safe in a spreadsheet, and comes back as it was") {
  RenameObject(context, {"s0", "=1+1"});
  Import("id,@note\n=1+1,\"=HYPERLINK(\"\"x\"\";1)\"\ns1,-83.2\ns2,''+a\nr0,'tis");
  const std::string exported = Exported();
  CHECK(exported ==
        "\xEF\xBB\xBFid,'@note\r\n'=1+1,\"'=HYPERLINK(\"\"x\"\";1)\"\r\nr0,'tis\r\ns1,'-83.2\r\ns2,"
        "''+a\r\n");
  const ImportResult again = Import(exported);
  CHECK(again.matched == 4);
  CHECK(again.changed == 0);
}

TEST_CASE_FIXTURE(Catalogued, "--where filters every search before the best are taken") {
  Import("id,site,context\ns0,9TF2,pit\ns1,9ME21,pit\ns2,9tf2,mound\nr0,9ME21,\ndesign:d2,9TF2,");
  const auto found = [&](const Texts& where, std::size_t top = 10) {
    Texts ids =
        Each(FindSherds(context, {.subject = {"d1"}, .options = {.top = top}, .where = where}).hits,
             "object");
    std::ranges::sort(ids);
    return ids;
  };
  CHECK(found({}, 1) == Texts{"s1"});
  CHECK(found({"Site=9TF2", "context=mound"}, 1) == Texts{"s2"});
  CHECK(found({"site=9TF2"}) == Texts{"s0", "s2"});
  CHECK(found({"site=9TF2", "site=9ME21", "context=pit"}) == Texts{"s0", "s1"});
  CHECK(found({"site=9TF"}).empty());
  CHECK(Identify(context, {.subject = {"s0"}, .options = {.top = 1}, .where = {"site=9TF2"}})
            .hits.at(0)
            .design == "d2");
  CHECK_HAS(Identify(context, {.subject = {"s0"}, .where = {"context=pit"}}).warnings.at(0),
            "no design");
  CHECK(FindSimilar(context, {.subject = {"r0"},
                              .at = {{12, 12, 0}},
                              .radius = 8,
                              .options = {.top = 1},
                              .where = {"context=mound"}})
            .hits.at(0)
            .object == "s2");
  CHECK(ListObjects(context, {.where = {"site=9ME21"}}).total == 2);
  CHECK_REFUSED(found({"stie=9TF2"}), "there are: site, context");
  CHECK_REFUSED(found({"site"}), "COLUMN=VALUE");

  RenameObject(context, {"s0", "moved"});
  Import("id,site\ns2,9ME21");
  CHECK(found({"site=9TF2"}) == Texts{"moved"});
  CHECK(ShowObject(context, {"s2"}).summary.catalog.at("context") == "mound");
}

TEST_CASE_FIXTURE(CachedFixture, "a running number is not taken for the ids") {
  for (int i = 0; i < 3; ++i) Ask({"rename", fmt::format("s{}", i), std::to_string(i + 1)});
  const auto import = [&](const char* text) {
    return Run({"catalog", "import", Write("c.csv", AsBytes(text))});
  };
  CHECK_HAS(import("ID,Sherd ID,Site\n1,3,c\n2,1,a\n3,2,b").out, "by \"Sherd ID\"");
  CHECK(Ask({"show", "1"})["catalog"] == Json{{"catalog_id", "2"}, {"site", "a"}});
  for (const char* text :
       {"ID,Sherd ID,Site\n3,12,x\n1,11,y", "Object ID,Sherd ID,Site\n2,3,x\n1,2,y",
        "ID,Sherd No,Site\n2,3,x\n1,3,y", "OBJECTID,Fundnummer,Site\n1,3,x\n2,1,y",
        "ID,Sherd ID,Site\n1,s8,x\n2,s9,y", "ID,Sherd No,Site\n7,s8,x\n8,s9,y"}) {
    const Finished refused = import(text);
    CHECK(refused.status == 1);
    CHECK_HAS(refused.err, "--id-column");
  }
  CHECK(Ask({"show", "1"})["catalog"]["site"] == "a");
  CHECK(import("OBJECTID,OBJNAME\nr0,Plate").status == 0);
  CHECK(import("id,site,level\n1,a,3\n2,b,1\n3,c,2").status == 0);
}

TEST_CASE_FIXTURE(CachedFixture, "rows wait for their scans, and each import can be undone") {
  const auto fields = [&](const char* id) { return Ask({"show", id})["catalog"]; };
  Write("wrong.csv", AsBytes("id,site\nr7,x"));
  CHECK(Run({"catalog", "import", "wrong.csv"}).status == 1);
  CHECK(Ask({"catalog", "columns"})["columns"].empty());

  Ask({"catalog", "import", Write("a.csv", AsBytes("id,site,ware\ns0,a,plain\nr1,b,\nr2,c,"))});
  Ask({"catalog", "import", Write("b.csv", AsBytes("id,site,ware,box\ns0,x,,4\nr1,y,,5\ns1,z,,"))});
  Ask({"catalog", "import", "b.csv"});
  CHECK(Each(Ask({"catalog", "export", "--waiting"})["rows"], "id") == Texts{"r1", "r2"});
  Ask({"add", Write("r1.ply", SmallRelief(1).bytes)});
  Ask({"rename", "r1", "moved"});
  Ask({"rename", "r0", "r2"});
  CHECK(fields("moved") == Json{{"box", "5"}, {"site", "y"}});
  CHECK(Each(Ask({"list", "--where", "site=c"})["objects"], "id") == Texts{"r2"});

  CHECK(Ask({"catalog", "undo"})["name"] == "b.csv");
  CHECK(fields("s0") == Json{{"site", "a"}, {"ware", "plain"}});
  CHECK(fields("moved") == Json{{"site", "b"}});
  CHECK(fields("s1").empty());
  CHECK(Each(Ask({"catalog", "columns"})["columns"], "name") == Texts{"site", "ware"});
  Ask({"catalog", "undo"});
  CHECK(Run({"catalog", "export"}).out == "id\r\nmoved\r\nr2\r\ns0\r\ns1\r\ns2\r\n");
  CHECK_HAS(Run({"catalog", "undo"}).err, "no import to undo");
  CHECK(Ask({"catalog", "import", "wrong.csv", "--ahead"})["waiting"] == 1);
}

TEST_CASE_FIXTURE(CliFixture, "a catalogue may come before any scan") {
  Ask({"catalog", "import", Write("c.csv", AsBytes("id,site\nr1,a"))});
  CHECK(Ask({"add",
             Write("r1.ply", SmallRelief(1).bytes)})["files"][0]["objects"][0]["catalog"]["site"] ==
        "a");
}

TEST_CASE("coordinates are told by their form") {
  for (const char* value :
       {"31.987, -83.123", "31,987 N 83,123 W", "31°59'15\"N", "17S 298765 3541234",
        "POINT(-83.1234 31.9876)", "-83.1234", "lat 31.2 long -83.1", "T5N R3E S12"})
    CHECK_MESSAGE(HasCoordinates("remarks", value), value);
  for (const char* value :
       {"1931.123.456", "85.1234", "9TF2", "rim at 45°", "0011379", "2031-05-04", "12.5, 14.25"})
    CHECK_MESSAGE(!HasCoordinates("accession_no", value), value);
}

TEST_CASE_FIXTURE(Catalogued,
                  "stray quotation marks swallow no rows, and other encodings can be named") {
  const ImportResult dittos =
      Import("id,site,note\ns0,Hartford,\"Rim, worn\"\ns1,\",Body\ns2,\",Base\n");
  CHECK(dittos.matched == 3);
  CHECK_HAS(dittos.warnings.at(0), "row 3");
  CHECK(ShowObject(context, {"s0"}).summary.catalog.at("note") == "Rim, worn");
  CHECK(Import("id\tnote\tsite\ns0\t\"Owl\" design, rim\tA\ns1\tBody\tB\n").matched == 2);
  CHECK(ShowObject(context, {"s0"}).summary.catalog.at("note") == "\"Owl\" design, rim");
  const std::string western = "id,site\r\ns0,R\xEDo Seco\r\n";
  CHECK_REFUSED(Import(western), "--encoding");
  ImportCatalog(context, {.bytes = ToBytes(western), .encoding = "windows-1252"});
  CHECK(ShowObject(context, {"s0"}).summary.catalog.at("site") == "Río Seco");
}

}  // namespace ostraca

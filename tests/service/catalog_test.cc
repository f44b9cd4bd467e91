#include "service/curation/catalog.h"

#include "base/table.h"
#include "features/read/table.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

struct Catalogued : Restocked {
  ImportResult Import(const std::string& text) {
    return ImportCatalog(service, {.bytes = ToBytes(text)});
  }

  [[nodiscard]] std::string Exported() const {
    return std::string(AsText(ExportCatalog(service, {}).bytes));
  }

  Service service{*this / "archive", Archive::Access::kWrite, AllCores()};
};

}  // namespace

TEST_CASE_FIXTURE(Catalogued, "a file as Excel saves it gives the same records") {
  service.Rename({"s1", "0011379"});
  for (const char* text :
       {"id,accession number,site,context\n0011379,1931.70,Süd,\"pit 4,\nlevel 2\"\n",
        "\xEF\xBB\xBF"
        "Finds, 2031;;;\r\n\r\nID;Accession "
        "Number;SITE;Context\r\n;;;\r\n0011379;1931.70;Süd;\"pit 4,\r\nlevel 2\"\r\n",
        "sep=\t\nSite \tId\tContext\tAccession_Number\t\n Su\u0308d\u00A0\t0011379\t\"pit "
        "4,\nlevel 2\"\t1931.70\t"}) {
    Import("id,accession number,site,context\n0011379,,,");
    CHECK(service.Show({"0011379"}).summary.catalog.empty());
    const ImportResult result = Import(text);
    CHECK(result.unmatched.empty());
    CHECK(result.warnings.empty());
    CHECK(service.Show({"0011379"}).summary.catalog == CatalogEntry{{"accession_number", "1931.70"},
                                                                    {"context", "pit 4,\nlevel 2"},
                                                                    {"site", "Süd"}});
  }
  CHECK_HAS(Import("id,site\n11379,a").unmatched.at(0).message, "there is 0011379");
}

TEST_CASE_FIXTURE(Catalogued, "what is unmatched or ambiguous is named, and the rest is taken") {
  const ImportResult result =
      Import("id,type\ns0,id\ns9,b\ns1,c\ns1,d\ns2,e,f\n,g\ndesign:d0,3\" rim\ns0,id");
  CHECK(result.matched == 2);
  CHECK(Json(result.unmatched)[0] ==
        Json{{"row", 3}, {"id", "s9"}, {"message", "nothing has this id"}});
  CHECK(result.unmatched.at(1).row == 7);
  CHECK(Each(result.failed, "id") == Texts{"s1", "s2"});
  CHECK(Exported() ==
        "\xEF\xBB\xBFid,type\r\nr0,\r\ns0,id\r\ns1,\r\ns2,\r\ndesign:d0,\"3\"\" rim\"\r\n");

  CHECK_HAS(Import("id,type\nd1,a").unmatched.at(0).message, "only a design");
  CHECK(ImportCatalog(service, {.bytes = ToBytes("id,type\nd1,a"), .designs = true}).matched == 1);
  CHECK_REFUSED(Import("name,site\ns0,a"), "column called id");
  CHECK_REFUSED(Import("id,site,Site\ns0,a,b"), "two columns called site");
  CHECK_REFUSED(Import("id,site\ns0,S\xFC"
                       "d"),
                "CSV UTF-8");
  CHECK_REFUSED(Import("id,site\ns0,\"a\ns1,b"), "row 2 opens a quotation");
  CHECK_REFUSED(Import("id" + std::string(6'000'000, ',') + std::string(6'000'000, '\n')),
                "ten million cells");
  CHECK(ImportCatalog(service, {.bytes = ToBytes("ID,Scan name\n7,s0"), .id_column = "scan name"})
            .matched == 1);
  CHECK(service.Show({"s0"}).summary.catalog == CatalogEntry{{"catalog_id", "7"}, {"type", "id"}});
}

TEST_CASE_FIXTURE(Catalogued, "an export is safe in a spreadsheet, and comes back as it was") {
  service.Rename({"s0", "=1+1"});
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
    Texts ids = Each(
        service.Find({.subject = {"d1"}, .options = {.top = top}, .where = where}).hits, "object");
    std::ranges::sort(ids);
    return ids;
  };
  CHECK(found({}, 1) == Texts{"s1"});
  CHECK(found({"Site=9TF2", "context=mound"}, 1) == Texts{"s2"});
  CHECK(found({"site=9TF2"}) == Texts{"s0", "s2"});
  CHECK(found({"site=9TF2", "site=9ME21", "context=pit"}) == Texts{"s0", "s1"});
  CHECK(found({"site=9TF"}).empty());
  CHECK(service.Identify({.subject = {"s0"}, .options = {.top = 1}, .where = {"site=9TF2"}})
            .hits.at(0)
            .design == "d2");
  CHECK_HAS(service.Identify({.subject = {"s0"}, .where = {"context=pit"}}).warnings.at(0),
            "no design");
  CHECK(service
            .Similar({.subject = {"r0"},
                      .at = {{12, 12, 0}},
                      .radius = 8,
                      .options = {.top = 1},
                      .where = {"context=mound"}})
            .hits.at(0)
            .object == "s2");
  CHECK(service.List({.where = {"site=9ME21"}}).total == 2);
  CHECK_REFUSED(found({"stie=9TF2"}), "there are: site, context");
  CHECK_REFUSED(found({"site"}), "COLUMN=VALUE");

  service.Rename({"s0", "moved"});
  Import("id,site\ns2,9ME21");
  CHECK(found({"site=9TF2"}) == Texts{"moved"});
  CHECK(service.Show({"s2"}).summary.catalog.at("context") == "mound");
}

TEST_CASE("locations are told by a column's name or by its values") {
  for (const char* name : {"Lat", "LONG.", "decimalLatitude", "UTM Easting", "x", "Site location",
                           "GPS", "Grid ref", "Koordinaten", "lat/lon", "Site_Y", "WKT", "Findspot",
                           "lat1", "LatDD", "N", "Legal Description"})
    CHECK_MESSAGE(IsWithheld({ColumnKey(name)}, {}), name);
  for (const char* name :
       {"site", "context", "accession number", "plate", "type", "material", "length_mm", "box"})
    CHECK_MESSAGE(!IsWithheld({ColumnKey(name)}, {}), name);
  for (const char* value :
       {"31.987, -83.123", "31,987 N 83,123 W", "31°59'15\"N", "17S 298765 3541234",
        "POINT(-83.1234 31.9876)", "-83.1234", "lat 31.2 long -83.1", "T5N R3E S12"})
    CHECK_MESSAGE(HasCoordinates("remarks", value), value);
  for (const char* value :
       {"1931.123.456", "85.1234", "9TF2", "rim at 45°", "0011379", "2031-05-04", "12.5, 14.25"})
    CHECK_MESSAGE(!HasCoordinates("accession_no", value), value);
}

}  // namespace ostraca

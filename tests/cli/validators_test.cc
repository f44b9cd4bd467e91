// What Ostraca writes, held to other people's validators. `./run test` installs them.

#include "io/writers.h"
#include "tests/support/daemon.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE_FIXTURE(
    CachedFixture,
    "a bag, its data package and the API's description pass validators that are not ours") {
  const std::filesystem::path validators = BuiltProgram().parent_path() / "validators/bin";
  if (!std::filesystem::exists(validators)) {
    MESSAGE("SKIPPED: no validators");
    return;
  }
  const auto validate = [&](const std::string& command) {
    const Finished finished = Shell(fmt::format("'{}'/{}", validators.string(), command));
    CHECK_MESSAGE(finished.status == 0, command, finished.out, finished.err);
  };
  Ask({"add", Write("50%25 \"Étowah\" #1.ply", SherdFile(3).bytes),
       Write("tray.ply", EncodePly(SimulatedTray(2, true)))});
  Ask({"catalog", "import", Write("c.csv", AsBytes("id,site,remark\ns0,=9TF2,\"two\nlines\"\n"))});
  Ask({"region", "save", "left", "r0", "--at=12,12,0.5", "--radius", "8"});
  Ask({"region", "save", "right", "r0", "--at=36,12,0.5", "--radius", "8"});
  Ask({"confirm", "left", "right", "--note", "-1, \"odd\""});
  Ask({"confirm", "s0", "d0"});
  Ask({"export", "bag", "--with-withheld"});
  validate("bagit.py --validate bag");
  validate("frictionless validate bag/data/datapackage.json");

  const Daemon daemon(*this);
  Write("bag.zip", AsBytes(daemon.Get("/api/bag.zip").body));
  REQUIRE(Shell("/usr/bin/python3 -m zipfile -e bag.zip unzipped").status == 0);
  validate("bagit.py --validate unzipped/bag");
  Write("openapi.json", AsBytes(daemon.Get("/api/openapi.json").body));
  // Its own command reads JSON as YAML 1.1, in which 1e-09 is no number.
  validate(
      R"sh(python -c "import json, openapi_spec_validator as v; v.validate(json.load(open('openapi.json')))")sh");
}

}  // namespace ostraca

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ostraca, simulated } from "./archive";

/** Simulates one collection for all the tests, which copy its archive. */
export default function setup() {
  if (process.env.OSTRACA_SIMULATED) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "ostraca-simulated-"));
  process.env.OSTRACA_SIMULATED = folder;
  const counts = ["--designs", "3", "--sherds", "6", "--reliefs", "2", "--undrawn-sherds", "0"];
  ostraca("demo", folder, ...counts, "--wear", "0.1");
  ostraca("-C", simulated("archive"), "reindex");
  return () => rmSync(folder, { recursive: true });
}

// Runs the real program on a temporary archive.

import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import Papa from "papaparse";

export const BUILD =
  process.env.OSTRACA_BUILD ?? fileURLToPath(new URL("../../build", import.meta.url));
// A time zone in which it is about noon, so that the nightly jobs never run during a test.
const NOON = `NOON${(new Date().getUTCHours() - 12).toString()}`;
const PROGRAM = join(BUILD, "ostraca");

export function ostraca(...words: string[]) {
  return execFileSync(PROGRAM, words, { encoding: "utf8", stdio: "pipe" });
}

/** A file of the simulated collection: s001 and s004 carry d01, s002 and s005 d02, and so on. */
export function simulated(path: string) {
  return join(process.env.OSTRACA_SIMULATED ?? "", path);
}

export function readCsv(path: string) {
  const options = { header: true, skipEmptyLines: true };
  return Papa.parse<Record<string, string>>(readFileSync(path, "utf8"), options).data;
}

export class Archive {
  readonly folder = mkdtempSync(join(tmpdir(), "ostraca-"));
  readonly root = join(this.folder, "archive");
  address = "";
  private daemon?: ChildProcess;

  constructor(isPopulated: boolean) {
    if (isPopulated) cpSync(simulated("archive"), this.root, { recursive: true });
    else ostraca("init", this.root);
  }

  run(...words: string[]) {
    return JSON.parse(ostraca("-C", this.root, "--json", ...words)) as Record<string, unknown>;
  }

  /** The current decisions, each as "first second ruling". */
  currentDecisions() {
    const decisions = this.run("decisions", "--standing").decisions as Record<string, string>[];
    return decisions.map((it) => [it.first, it.second, it.ruling].join(" "));
  }

  /** On the same port as before, if it has had one. */
  async start(...options: string[]) {
    const port = this.address ? new URL(this.address).port : "0";
    const daemon = spawn(PROGRAM, ["-C", this.root, "serve", "--port", port, ...options], {
      stdio: ["ignore", "pipe", "ignore"],
      env: { ...process.env, TZ: NOON },
    });
    this.daemon = daemon;
    for await (const line of createInterface(daemon.stdout)) {
      this.address = line.replace("Serving at ", "");
      return;
    }
    throw new Error("the daemon did not start");
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    const { daemon } = this;
    this.daemon = undefined;
    if (daemon?.kill(signal)) await once(daemon, "exit");
  }

  async discard() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }
}

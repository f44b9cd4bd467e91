import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { BUILD } from "./tests/archive";

const chromium = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();

export default defineConfig({
  testDir: "tests",
  outputDir: join(BUILD, "workbench-tests"),
  globalSetup: "./tests/setup.ts",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  // Generous, since other suites share the cores and 3D is drawn in software. Nothing is timed.
  timeout: 400_000,
  expect: { timeout: 90_000 },
  use: {
    viewport: { width: 1366, height: 768 },
    locale: "en-GB",
    actionTimeout: 90_000,
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    },
  },
});

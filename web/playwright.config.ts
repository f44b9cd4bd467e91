import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { BUILD } from "./tests/archive";

function findProgram(name: string): string {
  return execFileSync("which", [name]).toString().trim();
}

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
  },
  projects: [
    {
      name: "chromium",
      use: {
        launchOptions: {
          executablePath: process.env.CHROMIUM ?? findProgram("chromium"),
          args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        },
      },
    },
    {
      // The stock browser, over WebDriver BiDi. It runs the main jobs alone, and has WebGL
      // only with an X server, which `npm test` starts.
      name: "firefox",
      grep: /@main/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX ?? findProgram("firefox-esr") },
      },
    },
  ],
});

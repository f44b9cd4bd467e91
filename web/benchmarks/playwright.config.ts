import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig({
  ...tests,
  testDir: ".",
  globalSetup: undefined,
  projects: tests.projects?.filter((it) => it.name === "chromium"),
});

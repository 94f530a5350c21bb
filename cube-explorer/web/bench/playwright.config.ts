import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig({
  ...tests,
  projects: tests.projects!.slice(0, 1),
  testDir: ".",
  outputDir: "../test-results",
});

import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const find = (...names: string[]) =>
  execSync(names.map((name) => `command -v ${name}`).join(" || "), { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
  },
  projects: [
    {
      name: "chromium",
      use: {
        launchOptions: {
          executablePath: process.env.CHROMIUM ?? find("chromium", "chromium-browser"),
          args: ["--disable-gpu", "--disable-quic"],
        },
      },
    },
    {
      name: "firefox",
      testMatch: "everywhere.spec.ts",
      use: {
        browserName: "firefox",
        // The distribution's own build, driven through WebDriver BiDi.
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox") },
      },
    },
  ],
});

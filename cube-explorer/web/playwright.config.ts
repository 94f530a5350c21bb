import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const findChromium = "command -v chromium || command -v chromium-browser";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync(findChromium, { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});

import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses keep the page working behind the token and any proxy's prefix.
  base: "./",
  build: { target: "es2023", modulePreload: false },
});

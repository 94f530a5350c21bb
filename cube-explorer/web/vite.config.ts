import { defineConfig } from "vite";
import { wholePage } from "./vite.whole-page.ts";

export default defineConfig({
  // Relative addresses keep the page working behind the token and any proxy's prefix.
  base: "./",
  plugins: [wholePage()],
  build: {
    target: "es2023",
    modulePreload: false,
    rolldownOptions: {
      input: { index: "index.html", widget: "src/notebook/widget.ts" },
      preserveEntrySignatures: "exports-only",
      output: {
        entryFileNames: ({ name }) => (name === "widget" ? "widget.js" : "assets/[name]-[hash].js"),
      },
    },
  },
});

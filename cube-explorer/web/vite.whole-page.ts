import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

/** Allows no connection at all, so a report cannot leave the machine. */
const policy = (script: string) =>
  [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval' blob:`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");

/** Adds `whole.html`, with script and styles inside. Its body stays open for an export to fill. */
export function wholePage(): Plugin {
  return {
    name: "whole-page",
    enforce: "post",
    generateBundle(_, bundle) {
      const asset = (suffix: string) => {
        const [file, second] = Object.values(bundle).filter(
          ({ fileName }) => fileName.startsWith("assets/") && fileName.endsWith(suffix),
        );
        if (!file || second) throw new Error(`the page must have exactly one ${suffix} file`);
        return file.type === "chunk" ? file.code : Buffer.from(file.source).toString();
      };
      const script = asset(".js").replace(/<(?=\/script|!--)/gi, "\\x3C");
      const logo = readFileSync("src/shell/logo.svg", "base64");
      const source = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Cube explorer</title>
<link rel="icon" href="data:image/svg+xml;base64,${logo}">
<style>${asset(".css")}</style>
<script type="module">${script}</script>
<body data-whole>
<noscript>This is the Cube explorer. Save the file, and open it in a browser with JavaScript.</noscript>
`;
      this.emitFile({ type: "asset", fileName: "whole.html", source });
    },
  };
}

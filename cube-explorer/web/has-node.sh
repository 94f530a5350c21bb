#!/bin/sh
# Succeeds if this machine has npm, and a Node.js that is recent enough for Vite.
command -v npm >/dev/null && node -e '
const [major, minor] = process.versions.node.split(".").map(Number);
process.exit(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19) ? 0 : 1)'

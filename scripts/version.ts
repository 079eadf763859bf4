// Copies the version in package.json to the files that cannot import it. `npm version` runs this.
import { readFileSync, writeFileSync } from "node:fs";
import { VERSION } from "../src/base/version.ts";

const FILES = [
  "server.json",
  "plugins/inkwell-hooks/.claude-plugin/plugin.json",
  "plugins/inkwell-hooks/.codex-plugin/plugin.json",
  "docs/install.md",
];

for (const path of FILES)
  writeFileSync(
    path,
    readFileSync(path, "utf8").replace(/(?<="version": "|inkwell-)\d+\.\d+\.\d+/g, VERSION),
  );

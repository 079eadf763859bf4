#!/usr/bin/env node
// Starts the source with the Bun that npm installed beside it, so that Node alone is enough.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");

/** Bun's install script moves the executable out of its platform's package. It may not have been allowed to run. */
function findBun() {
  if (process.versions.bun) return process.execPath;
  const system = process.platform === "win32" ? "windows" : process.platform;
  const platformPackage = `@oven/bun-${system}-${process.arch === "arm64" ? "aarch64" : process.arch}`;
  const bunPackage = createRequire(import.meta.url).resolve("bun/package.json");
  for (const name of [platformPackage, `${platformPackage}-musl`, "bun"]) {
    for (const file of ["bin/bun", "bin/bun.exe"]) {
      try {
        const path = join(dirname(createRequire(bunPackage).resolve(`${name}/package.json`)), file);
        // Before the script has run, a small placeholder stands there.
        if (statSync(path).size > 1_000_000) return path;
      } catch {
        // Not this one.
      }
    }
  }
  console.error("inkwell: Bun was not installed with the package; install it again without --omit=optional.");
  process.exit(1);
}

// A stray .env or bunfig.toml in the user's project must not change how the server runs.
const flags = ["--no-env-file", "--no-install", `--config=${join(root, "bin/bunfig.toml")}`];
const child = spawn(findBun(), [...flags, join(root, "src/main.ts"), ...process.argv.slice(2)], {
  stdio: "inherit",
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));

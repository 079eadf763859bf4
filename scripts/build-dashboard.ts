import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { sourcePathOf } from "../src/runtime/assets.ts";

const ENTRY_POINTS = ["main.tsx", "graph/layout-worker.ts"];
const ICON = "icon.svg";

/** Bundles the dashboard into `.assets/dashboard/`, and returns its asset names. */
export async function buildDashboard(): Promise<string[]> {
  const outdir = sourcePathOf("dashboard");
  const source = join(import.meta.dirname, "../src/dashboard");
  const { outputs } = await Bun.build({
    entrypoints: ENTRY_POINTS.map((name) => join(source, name)),
    outdir,
    target: "browser",
    format: "esm",
    splitting: true,
    minify: true,
    define: { "process.env.NODE_ENV": '"production"' },
    naming: { entry: "[name].[ext]", chunk: "chunk-[hash].[ext]" },
  });
  copyFileSync(join(source, ICON), join(outdir, ICON));
  const names = [ICON, ...outputs.map(({ path }) => basename(path))];
  // Old chunks go last, since a server that runs from source may be reading the folder.
  for (const name of readdirSync(outdir)) if (!names.includes(name)) rmSync(join(outdir, name));
  return names.map((name) => `dashboard/${name}`);
}

if (import.meta.main) await buildDashboard();

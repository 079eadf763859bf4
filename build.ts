// bun build.ts                      dist/inkwell, for this machine
// bun build.ts --release [target…]  dist/release/, for every target or those named
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile } from "./scripts/compile.ts";
import { prepareAssets } from "./scripts/prepare-assets.ts";
import { executableName, TARGETS, targetNamed } from "./scripts/targets.ts";
import { nativeAssets } from "./src/embed/onnx-assets.ts";

const { values, positionals } = parseArgs({
  options: { release: { type: "boolean" } },
  allowPositionals: true,
});
const dist = join(import.meta.dirname, "dist");
const targets = positionals.length ? positionals.map(targetNamed) : TARGETS;
const assets = await prepareAssets();

if (values.release || positionals.length) {
  const { buildRelease } = await import("./scripts/release/release.ts");
  rmSync(join(dist, "release"), { recursive: true, force: true });
  await buildRelease(join(dist, "release"), targets, assets);
} else {
  const outfile = join(dist, executableName(process));
  await compile(outfile, [...assets, ...nativeAssets(process.platform, process.arch)]);
  console.error(`Built ${outfile}`);
}

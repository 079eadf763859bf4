import { copyFileSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { nativeAssets, WASM_ASSET } from "../src/embed/onnx-assets.ts";
import { sourcePathOf } from "../src/runtime/assets.ts";
import { buildDashboard } from "./build-dashboard.ts";
import { fetchModel } from "./fetch-model.ts";
import { licences } from "./licences.ts";
import { TARGETS } from "./targets.ts";

/**
 * Fills `.assets/` with all that is not source, and returns the names that every platform needs.
 * ONNX Runtime's files are copied there so that the npm package does without `onnxruntime-node`,
 * whose install script downloads GPU libraries.
 */
export async function prepareAssets(): Promise<string[]> {
  const native = TARGETS.flatMap(({ platform, arch }) => nativeAssets(platform, arch));
  for (const name of [WASM_ASSET, ...native]) copyFromPackage(name);
  writeFileSync(sourcePathOf("licences.txt"), licences());
  return [...(await fetchModel()), ...(await buildDashboard()), WASM_ASSET, "licences.txt"];
}

/** `name` is `npm/<package>/<file>`. */
function copyFromPackage(name: string): void {
  const [from, to] = [
    join(import.meta.dirname, "../node_modules", name.slice("npm/".length)),
    sourcePathOf(name),
  ];
  const [source, copy] = [statSync(from), statSync(to, { throwIfNoEntry: false })];
  if (copy?.size === source.size && copy.mtimeMs >= source.mtimeMs) return;
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}

if (import.meta.main) await prepareAssets();

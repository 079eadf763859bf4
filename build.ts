import { join } from "node:path";
import type { BunPlugin } from "bun";
import { buildDashboard } from "./scripts/build-dashboard.ts";
import { fetchModel } from "./scripts/fetch-model.ts";
import { nativeAssets, WASM_ASSET } from "./src/embed/onnx-assets.ts";
import { sourcePathOf } from "./src/runtime/assets.ts";

/** Swaps `runtime/embedded.ts` for a module that carries these assets. */
function embed(assets: string[]): BunPlugin {
  const imports = assets.map(
    (name, i) => `import a${i} from ${JSON.stringify(sourcePathOf(name))} with { type: "file" };`,
  );
  const table = assets.map((name, i) => `${JSON.stringify(name)}: a${i}`);
  const contents = `${imports.join("\n")}\nexport const embedded = { ${table.join(", ")} };`;
  return {
    name: "embed-assets",
    setup: (build) =>
      void build.onLoad({ filter: /runtime[\\/]embedded\.ts$/ }, () => ({ contents, loader: "js" })),
  };
}

const source = join(import.meta.dirname, "src");
const outfile = join(import.meta.dirname, "dist", "inkwell");
const assets = [
  ...(await fetchModel()),
  ...(await buildDashboard()),
  WASM_ASSET,
  ...nativeAssets(process.platform, process.arch),
];

await Bun.build({
  entrypoints: [join(source, "main.ts"), join(source, "embed/worker.ts")],
  root: source,
  plugins: [embed(assets)],
  minify: true,
  bytecode: true,
  format: "esm",
  splitting: true,
  // A stray .env or bunfig.toml in the user's project must not change how the server runs.
  compile: { outfile, autoloadDotenv: false, autoloadBunfig: false },
});
console.error(`Built ${outfile}`);

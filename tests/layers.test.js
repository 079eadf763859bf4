import { expect, test } from "bun:test";
import { dirname, join } from "node:path";
import { ROOT, readFiles } from "./support/inkwell.js";

// From the top. A folder imports only from itself and from those after it.
const LAYERS =
  "main.ts cli dashboard setup hooks http mcp wiring settings remote operations sync teams importers knowledge store search embed entry runtime base".split(
    " ",
  );

const sources = Object.entries(readFiles(join(ROOT, "src"))).filter(([path]) => /\.tsx?$/.test(path));
const layerOf = (path) => LAYERS.indexOf(path.split("/")[0]);

test("imports point down the layers", () => {
  const upward = sources.flatMap(([path, text]) =>
    [...text.matchAll(/(?:from |import\()"(\.[^"]+\.tsx?)"/g)]
      .map(([, target]) => join(dirname(path), target))
      .filter((target) => layerOf(path) < 0 || layerOf(target) < layerOf(path))
      .map((target) => `${path} → ${target}`),
  );
  expect(upward).toEqual([]);
});

test("only runtime/ names a runtime", () => {
  const naming = sources.filter(
    ([path, text]) => !path.startsWith("runtime/") && /\b(?:Bun|Deno)\.[a-z]\w+[.(]|"bun:/.test(text),
  );
  expect(naming.map(([path]) => path)).toEqual([]);
});

import { expect, test } from "bun:test";
import { dirname, join } from "node:path";
import { ROOT, readFiles } from "./support/inkwell.js";

// From the top. A folder imports only from itself and from those after it.
const LAYERS =
  "main.ts index.ts cli dashboard setup hooks http mcp wiring settings remote operations sync teams importers past knowledge code store search embed entry git runtime base".split(
    " ",
  );

const sources = Object.entries(readFiles(join(ROOT, "src"))).filter(([path]) => /\.tsx?$/.test(path));
const importsOf = (text) =>
  [...text.matchAll(/(?:from |import\()"(\.[^"]+\.[jt]sx?)"/g)].map(([, target]) => target);
const layerOf = (path) => LAYERS.indexOf(path.split("/")[0]);

test("imports point down the layers", () => {
  const upward = sources.flatMap(([path, text]) =>
    importsOf(text)
      .map((target) => join(dirname(path), target))
      .filter((target) => layerOf(path) < 0 || layerOf(target) < layerOf(path))
      .map((target) => `${path} → ${target}`),
  );
  expect(upward).toEqual([]);
});

// Hooks and the browser load the wording of doubts alone, without the store behind it.
test("a part of knowledge/ or code/ is imported only through its index.ts", () => {
  const inner = sources.flatMap(([path, text]) =>
    importsOf(text)
      .map((target) => join(dirname(path), target))
      .filter((target) => /^(?:knowledge|code)\/[^/]+\/(?!index\.ts$)/.test(target))
      .filter((target) => target !== "knowledge/doubts/wording.ts")
      .filter((target) => !path.startsWith(`${target.split("/").slice(0, 2).join("/")}/`))
      .map((target) => `${path} → ${target}`),
  );
  expect(inner).toEqual([]);
});

test("only runtime/ names a runtime", () => {
  const naming = sources.filter(
    ([path, text]) => !path.startsWith("runtime/") && /\b(?:Bun|Deno)\.[a-z]\w+[.(]|"bun:/.test(text),
  );
  expect(naming.map(([path]) => path)).toEqual([]);
});

// A hook must not keep its agent waiting, and loses nothing if a deletion fails.
test("files are renamed and deleted through base/held-files.ts, which waits for Windows", () => {
  const direct = sources.filter(
    ([path, text]) => !path.startsWith("hooks/") && /\b(?:rename|rm|rmdir|unlink)Sync\(/.test(text),
  );
  expect(direct.map(([path]) => path)).toEqual(["base/held-files.ts"]);
});

test("no modules import each other in a circle, types included", () => {
  const imports = new Map(
    sources.map(([path, text]) => [path, importsOf(text).map((target) => join(dirname(path), target))]),
  );
  const [done, circles] = [new Set(), []];
  const visit = (path, trail) => {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" → "));
    else if (!done.has(path)) for (const target of imports.get(path) ?? []) visit(target, [...trail, path]);
    done.add(path);
  };
  for (const path of imports.keys()) visit(path, []);
  expect(circles).toEqual([]);
});

test("tests import nothing from bench/", () => {
  const files = Object.entries(readFiles(join(ROOT, "tests"))).filter(([path]) => /\.[jt]s$/.test(path));
  expect(
    files
      .filter(([, text]) => importsOf(text).some((target) => target.includes("/bench/")))
      .map(([path]) => path),
  ).toEqual([]);
});

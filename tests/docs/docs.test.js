import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REFERENCE_PATH, reference } from "../../scripts/reference.ts";
import { ROOT, readFiles } from "../support/inkwell.js";

test("the reference is what `npm run docs` writes", async () => {
  expect(readFileSync(REFERENCE_PATH, "utf8")).toBe(await reference());
});

test("every relative link in the docs leads to a file", () => {
  const pages = Object.keys(readFiles(join(ROOT, "docs"))).filter((name) => name.endsWith(".md"));
  const broken = ["README.md", "CONTRIBUTING.md", ...pages.map((name) => `docs/${name}`)].flatMap((page) => {
    const prose = readFileSync(join(ROOT, page), "utf8").replace(/^(`{3,}).*?^\1|`[^`\n]*`/gms, "");
    const targets = [...prose.matchAll(/\]\(([\w./-]+)(?:#[\w-]*)?\)/g)].map((match) => match[1]);
    return targets
      .filter((target) => !existsSync(join(ROOT, dirname(page), target)))
      .map((target) => `${page}: ${target}`);
  });
  expect(broken).toEqual([]);
});

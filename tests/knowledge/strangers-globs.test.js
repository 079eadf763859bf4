import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { mentionTest } from "../../src/knowledge/projects/file-mentions.ts";
import { findSources } from "../../src/setup/find-sources.ts";
import { checkoutFolderAt } from "../../src/store/checkout-folder.ts";
import { SourceFiles } from "../../src/store/source-files.ts";
import { project } from "../support/checkouts.js";
import { tempFolder, writeFiles } from "../support/inkwell.js";
import { entryFile, repository } from "../support/repositories.js";

const BRACES = `${"{a,b}".repeat(24)}.md`;
const NEGATIONS = `${"*!(*".repeat(50)}a${")".repeat(50)}`;
/** Each takes hours in a matcher that backtracks. */
const BACKTRACKING = [`${"*a".repeat(30)}b`, `${"**/*a*a*a*/".repeat(3)}b`, `${"*?[a]".repeat(30)}b`];
const BAIT = [`${"a".repeat(200)}.md`, `${"a/".repeat(30)}x.md`];

function sourcesWith(config, paths) {
  const checkout = tempFolder();
  writeFiles(checkout, {
    ...Object.fromEntries(paths.map((path) => [path, "Text."])),
    ".inkwell/config.json": typeof config === "string" ? config : JSON.stringify({ sources: config }),
  });
  symlinkSync(checkout, join(checkout, "loop"));
  const sources = new SourceFiles(checkoutFolderAt(checkout));
  return { files: sources.list().files, problem: sources.problem };
}

const TREE = [
  "A.md",
  "docs/a.md",
  "docs/b.mdc",
  "docs/c.txt",
  "docs/x/d.md",
  ".claude/r.md",
  "node_modules/e.md",
  "app/(shop)/f.md",
];

test.each([
  ["A.md", ["A.md"]],
  ["./docs//a.md", ["docs/a.md"]],
  ["docs", ["docs/a.md", "docs/b.mdc", "docs/x/d.md"]],
  ["/A.md", ["A.md"]],
  ["a.md", []],
  ["*.md", ["A.md"]],
  ["d*/x", ["docs/x/d.md"]],
  ["**/.claude/*.md", [".claude/r.md"]],
  [["docs", "!docs/x", "!**/*.mdc"], ["docs/a.md"]],
  [["docs/**", "!docs", "docs/x/d.md"], ["docs/x/d.md"]],
  ["docs/", ["docs/a.md", "docs/b.mdc", "docs/x/d.md"]],
  ["docs/*", ["docs/a.md", "docs/b.mdc", "docs/x/d.md"]],
  ["docs/**", ["docs/a.md", "docs/b.mdc", "docs/x/d.md"]],
  ["**/*.md", ["A.md", "app/(shop)/f.md", "docs/a.md", "docs/x/d.md"]],
  ["{docs/x,.claude}/*.md", [".claude/r.md", "docs/x/d.md"]],
  ["docs/[a-b].{md,mdc}", ["docs/a.md", "docs/b.mdc"]],
  ["app/(shop)/f.md", ["app/(shop)/f.md"]],
  ["!A.md", []],
  ["loop/A.md", []],
  ["A.md/*", []],
])("the source %s names %j", (glob, files) => {
  expect(sourcesWith([glob].flat(), TREE)).toEqual({ files, problem: undefined });
});

test("globs that would backtrack are matched like any other", () => {
  expect(sourcesWith([...BACKTRACKING, "A.md"], ["A.md", ...BAIT])).toEqual({
    files: ["A.md"],
    problem: undefined,
  });
});

test.each([
  ["many braces", BRACES, "too complex"],
  ["nested negations", NEGATIONS, "too complex"],
  ["many folder wildcards", `${"**/a/".repeat(20)}b`, "too complex"],
  ["a shell's group", "*.@(md|mdc)", "too complex"],
  ["great length", `${"*a".repeat(30_000)}`, "too complex"],
  ["a range", "{1..999999999}.md", "leads outside"],
  ["a long way out", `../${"x".repeat(50_000)}`, "leads outside"],
])("a source with %s is left out by name, and the others are read", (_, glob, cause) => {
  const { files, problem } = sourcesWith([glob, "A*.md"], ["A.md", ...BAIT]);
  expect(files).toEqual(["A.md"]);
  expect(problem).toContain(glob.slice(0, 17));
  expect(problem).toContain(cause);
  expect(problem.length).toBeLessThan(300);
});

test.each([
  ["is huge", JSON.stringify({ sources: Array(200_000).fill("a/*.md") }), "over the limit of 1 MB"],
  ["is deeply nested", "[".repeat(500_000), "not JSON"],
  [
    "has too many sources",
    Array.from({ length: 5002 }, (_, i) => `${i}.md`),
    '"5000.md" comes after the first 5000',
  ],
])("a config.json that %s says so", (_, config, cause) => {
  expect(sourcesWith(config, []).problem).toContain(cause);
});

test("init finds sources in folders that are named like globs, and in more than a few hundred", async () => {
  const paths = [
    `${BRACES}/AGENTS.md`,
    "app/[id]/AGENTS.md",
    ...Array.from({ length: 300 }, (_, i) => `p${i}/AGENTS.md`),
  ];
  const { globs } = await findSources(
    repository("shop", undefined, Object.fromEntries(paths.map((path) => [path, "Text."]))),
  );
  expect(sourcesWith(globs, paths)).toEqual({ files: paths.sort(), problem: undefined });
});

test.each([
  [["src/**/*.{ts,tsx}"], "src/a/b.tsx", true],
  [["*.yml"], ".github/.ci.yml", true],
  [["app/\\[id\\]/*"], "app/[id]/a.ts", true],
  [["v{1..3}/*"], "v2/a.ts", true],
  [["src/*"], "src/a/b.ts", true],
  [["src/*.ts"], "src/a/b.ts", false],
  [["src/*.ts"], "lib/src/b.ts", false],
  [["api"], "src/api/b.ts", true],
  [["api/"], "src/api", false],
  [["/a.ts"], "a.ts", true],
  [["/a.ts", "./a.ts"], "src/a.ts", false],
  [["./a.ts"], "a.ts", true],
  [["*.TS"], "a.ts", false],
  [["#a#"], "#a#", true],
  [["cafe\u0301/*"], "caf\u00e9/a.ts", true],
  [["{src/{a,b},lib}/*.ts"], "src/b/c.ts", true],
  [["!*.test.ts"], "a.ts", false],
  [["src/**/*.ts", "!*.test.ts"], "src/a.test.ts", false],
  [["src/**", "!src/gen/**"], "src/gen/a.ts", false],
  [["src", "!src/gen", "src/gen/a.ts"], "src/gen/a.ts", true],
  ...BAIT.map((path) => [[...BACKTRACKING, BRACES, NEGATIONS, "{1..999999999}"], path, false]),
  [[BRACES, "*.ts"], "a.ts", true],
])("rule %# applies or not", (appliesTo, path, applies) => {
  const rule = { key: "/sources@a/rule.md", title: "Rule", body: "", part_of: [], appliesTo };
  expect(mentionTest(path, undefined, false)(rule)).toBe(applies);
});

test("in a clone with such globs, a search answers and names them", async () => {
  const shop = project({
    ".inkwell/config.json": JSON.stringify({ sources: [BRACES, "rule.md"] }),
    "rule.md": entryFile({ paths: [BRACES, "src/**"] }, "Zirconia."),
  });
  expect(await shop.json("search", "zirconia")).toMatchObject({
    count: 1,
    warning: expect.stringContaining('"{a,b}'),
  });
  expect((await shop.json("list", "--resource", "src/cli.py")).count).toBe(1);
  expect((await shop.json("recall", "rule.md")).warning).toContain("matches nothing");
});

import { expect, test } from "bun:test";
import { describeFile } from "../../src/entry/entry.ts";
import { parseFile } from "../../src/entry/parse.ts";
import { BUILT_IN_SCHEMA } from "../../src/entry/schema.ts";
import { Catalog } from "../../src/knowledge/catalog/catalog.ts";
import { isCurrent, latestOf, successorOf, wasValidAt } from "../../src/knowledge/catalog/chains.ts";
import { DoubtView } from "../../src/knowledge/doubts/view.ts";
import { linksIn, linksOut } from "../../src/knowledge/link-graph.ts";
import { sentencesOf } from "../../src/search/sentences.ts";
import { project } from "../support/checkouts.js";
import { entryFile } from "../support/repositories.js";

// At these sizes, work that grows with the square of the files would take minutes.
const COUNT = 10_000;
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Each file is `[path, text]`. Without an id, its path is its id. */
function catalogOf(files) {
  const catalog = new Catalog(BUILT_IN_SCHEMA);
  for (const [key, text] of files) {
    const data = describeFile(parseFile(Buffer.from(text)), key);
    catalog.set({ ...data, id: data.id ?? key, claim: data.id ?? key, key, modified: 0, born: 0 });
  }
  return catalog;
}
const note = (i, fields, body = "Text.") => [`${i}.md`, entryFile({ id: `n${i}`, ...fields }, body)];
const currentIn = (catalog) =>
  [...catalog.all().filter((entry) => isCurrent(catalog, entry))].map(({ id }) => id);
const adr = (status) => `# X\n\nStatus: ${status}\n\n## Context\n\nA.\n\n## Decision\n\nB.\n`;

test("a long chain leads to its last entry, which has the links to all of them", () => {
  const catalog = catalogOf(
    range(COUNT, (i) => note(i, { supersedes: `n${i + 1}`, valid_at: "2026-01-01" }, `[[${i + 1}]]`)),
  );
  expect(new Set(catalog.all().map((entry) => latestOf(catalog, entry).id))).toEqual(new Set(["n0"]));
  expect(linksIn(catalog, catalog.get("n0"))).toHaveLength(COUNT - 2);
  expect([...catalog.all().filter((entry) => wasValidAt(catalog, entry, Date.UTC(2027)))]).toHaveLength(1);
});

test.each([2, COUNT])(
  "of %i entries that supersede each other in a ring, the newest stays current",
  (count) => {
    const updated = (i) => (i === 1 ? "2026-03-02" : "2026-01-01");
    const catalog = catalogOf(
      range(count, (i) => note(i, { superseded_by: `n${(i + 1) % count}`, updated: updated(i) })),
    );
    expect(currentIn(catalog)).toEqual(["n1"]);
    expect(latestOf(catalog, catalog.get("n0")).id).toBe("n1");
  },
);

test("of many successors of one entry, one inherits its backlinks", () => {
  const catalog = catalogOf(range(COUNT, (i) => note(i, { supersedes: "n0" }, "[a](kb://n0#derived)")));
  const heirs = currentIn(catalog).filter((id) => linksIn(catalog, catalog.get(id)).length > 0);
  expect(heirs).toEqual([successorOf(catalog, catalog.get("n0")).id]);
});

test("among many files of one name, every link finds the same one", () => {
  const catalog = catalogOf(
    range(COUNT, (i) => [
      [`${i}/from.md`, "[[a/x]] [b](../none/a/x.md)"],
      [`${i}/a/x.md`, `---\ntitle: T${i}\n---\n`],
    ]).flat(),
  );
  const targets = range(COUNT, (i) =>
    linksOut(catalog, catalog.get(`${i}/from.md`)).map(({ entry }) => entry.key),
  );
  // A match by the end of its path comes before one by a relative path, and the first of them by key wins.
  expect(new Set(targets.flat())).toEqual(new Set(["0/a/x.md"]));
  expect(linksIn(catalog, catalog.get("0/a/x.md"))).toHaveLength(COUNT);
});

test("ADRs of one number in many folders each mean their neighbour", () => {
  const folder = (i) => [
    [`${i}/adr/0001-a.md`, adr("Accepted")],
    [`${i}/adr/0002-b.md`, adr("Accepted, supersedes ADR-1")],
  ];
  const catalog = catalogOf(range(COUNT / 4, folder).flat());
  const successors = range(COUNT / 4, (i) => successorOf(catalog, catalog.get(`${i}/adr/0001-a.md`)).key);
  expect(successors).toEqual(range(COUNT / 4, (i) => `${i}/adr/0002-b.md`));
});

test("entries that all rely on each other are each assessed, and none goes stale by its own doing", () => {
  const links = range(300, (i) => `[a](kb://n${i}#derived)`).join(" ");
  const catalog = catalogOf(range(300, (i) => note(i, i ? { checked: { n0: "old" } } : {}, links)));
  const doubts = new DoubtView({ catalog });
  expect([...catalog.all().filter((entry) => !doubts.staleOf(entry))].map(({ id }) => id)).toEqual(["n0"]);
});

test.each([
  ["fences that never close", `Text.\n${"~~~\r".repeat(400_000)}`],
  [
    "a status padded with bars",
    adr("Accepted").replace(
      "# X\n",
      `# X\n${`date:${" ".repeat(300)}a${" |".repeat(300)}\rx\n\n`.repeat(2000)}`,
    ),
  ],
  ["globs of open braces", `---\npaths: ${"- {".repeat(20_000)}\n---\n`],
  ["globs of commas", `---\npaths: "${",".repeat(60_000)}"\n---\n`],
  ["a header of links", `tags:: ${range(200_000, (i) => `[[${i}]]`).join("")}`],
])("a file of %s is read whole", (_, text) => {
  const { body } = describeFile(parseFile(Buffer.from(text)), "adr/0001-a.md");
  expect(text.trimEnd().endsWith(body.trimEnd())).toBe(true);
  expect(sentencesOf(body).at(-1)?.end ?? 0).toBe(body.length);
});

test("a checkout's surplus links, slow ignore patterns and deep folders are left out by name", async () => {
  const slow = `a/${"**/a/".repeat(5)}b`;
  const shop = project({
    ".inkwell/entries/links.md": range(1500, (i) => `[[${i}]]`).join(" "),
    ".inkwell/entries/draft.md": "Hidden.",
    ".inkwell/entries/.inkwellignore": `${slow}\ndraft.md\n${range(20_000, (i) => `*a*${i}*b`).join("\n")}`,
    ".inkwell/entries/.obsidian/app.json": JSON.stringify({
      userIgnoreFilters: [`/${"(a|a)".repeat(40)}b/`],
    }),
    [`.inkwell/entries/${"a/".repeat(40)}deep.md`]: "Deep.",
    [`.inkwell/entries/${"a".repeat(60)}.md`]: "Shown.",
  });
  const { entries } = await shop.json("list", "--entry-type", "note");
  expect(entries.map(({ title }) => title)).toEqual(["a".repeat(60), "links"]);
  expect((await shop.json("recall", "links")).warning).toContain("first 1000 links");
  const { checks, hidden } = await shop.json("doctor");
  expect(checks.unreadable_file.details).toEqual([
    expect.stringContaining(`.inkwellignore: "${slow}" and`),
    expect.stringContaining('app.json: "/(a|a)'),
  ]);
  expect(hidden.by_reason).toEqual({ ".inkwellignore": 1, "folders that lie too deep": 1 });
});

test("a huge dismissed.txt is neither read nor overwritten", async () => {
  const shop = project({
    "AGENTS.md": "Waiting is done by `src/net/sleep.ts`.\n",
    ".inkwell/config.json": '{"sources": ["AGENTS.md"]}',
    ".inkwell/dismissed.txt": "a\n".repeat(1_100_000),
  });
  expect((await shop.json("search", "waiting")).count).toBe(1);
  expect((await shop.command(["review", "AGENTS.md", "confirm"])).stderr).toContain(
    "dismissed.txt is over the limit",
  );
});

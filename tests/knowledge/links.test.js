import { expect, test } from "bun:test";
import { join } from "node:path";
import { linksOf } from "../../src/entry/links.ts";
import { openStore, outsideData } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

test.each([
  ["[[Title]] ![[Embedded]] ![[logo.png]] [[#Own heading]]", ["Title", "Embedded"]],
  ["[[Title#Head#Sub|label]] | [[Cell\\|label]] [[Note#^block]]", ["Title > Head::Sub", "Cell", "Note"]],
  [
    "[[C# style]] [[Fix for #12]] [[CI/CD]] [[F#]] [[Api#|x]]",
    ["C# style", "Fix for #12", "CI/CD", "F#", "Api"],
  ],
  [
    "[a](../My%20note.md#top) [b](<x y.md> 'title') [c](https://x.io/a.md)",
    ["../My note.md > top", "x y.md"],
  ],
  ["[ref]: sub/page.md", ["sub/page.md"]],
  ["if [[ -f x ]]; see [[1]](https://example.com) or \\[[this]]", []],
  ["`[[a]]` ``x ` [[b]]``\n\n````\n```\n[[c]]\n````\n> ~~~\n> [[d]]\n\n[[e]]", ["e"]],
  ["- item\n  ```\n  [x](kb://a)\n  ```\nA stray ` and\n\n[[f]] `", ["f"]],
])("the links of %j", (body, expected) => {
  expect(linksOf(body).map(({ target, section }) => (section ? `${target} > ${section}` : target))).toEqual(
    expected,
  );
});

const targets = async ({ call }, entry_id) =>
  (await call("recall", { entry_id })).relations.out.map(({ id }) => id);

test("a wiki-link resolves by title, then file name, then alias, and only exactly", async () => {
  const store = await openStore({
    files: {
      "from.md": "[[ALPHA]] [[beta]] [[Gamma]] [[Gamm]] [[deep/beta]] [up](./deep/beta.md) [no](gone.md)",
      "one.md": entryFile({ id: "titled", title: "Alpha" }, ""),
      "alpha.md": entryFile({ id: "aliased", title: "Other", aliases: ["beta", "gamma"] }, ""),
      "deep/beta.md": entryFile({ id: "filed", title: "Third" }, ""),
    },
  });
  expect(await targets(store, "from")).toEqual(["titled", "filed", "aliased"]);
  expect((await store.call("doctor")).checks.dangling_link.details).toEqual([
    "from.md: [[Gamm]] points to no entry",
    "from.md: gone.md points to no entry",
  ]);
});

test("a link works once its target exists, and stays with its project through a rename and a supersede", async () => {
  const store = await openStore();
  const { call, note } = store;
  const from = await note("From", "See [[Setup#Linux|here]].", { project: "shop" });
  expect(from.warnings[0]).toContain("[[Setup]] points to no entry");
  const foreign = await note("Setup", "The blog's.", { project: "blog" });
  expect(await targets(store, "From")).toEqual([foreign.id]);
  const own = await note("Setup", "## Linux\n\napt", { project: "shop" });
  expect((await call("recall", { entry_id: own.id })).relations.in).toMatchObject([
    { id: from.id, section: "Linux" },
  ]);
  expect((await call("recall", { entry_id: foreign.id })).relations.in).toEqual([]);

  await call("remember", { entry_id: own.id, title: "Installing" });
  expect(await targets(store, "From")).toEqual([own.id]);
  const next = await call("remember", {
    entry_id: own.id,
    title: "First steps",
    content: "New.",
    supersede: true,
  });
  expect(await targets(store, "From")).toEqual([next.id]);
});

test("relations are cut at the limit, and say so", async () => {
  const fans = Array.from({ length: 30 }, (_, i) => [`fan${i}.md`, "[[star]]"]);
  const { call } = await openStore({
    files: { "star.md": "", "far.md": "[[fan0]]", ...Object.fromEntries(fans) },
  });
  const { relations, relations_truncated } = await call("recall", { entry_id: "star", hops: 2 });
  expect([relations.in.length, relations_truncated]).toEqual([20, true]);
  expect(relations).toMatchObject({ in_total: 30, hop2_total: 1, hop2_truncated: true });
});

test("a hub with thousands of members is recalled within the budget", async () => {
  const members = Array.from({ length: 2000 }, (_, i) => [
    `${i}.md`,
    entryFile({ part_of: ["h"] }, "[[Big]]"),
  ]);
  const hub = entryFile({ id: "h", title: "Big", type: "hub" }, "");
  const { call } = await openStore({ files: { "hub.md": hub, ...Object.fromEntries(members) } });
  const result = await call("recall", { entry_id: "Big", hops: 2, relations_limit: 100 });
  expect(result.relations.in_digest.note.count).toBe(2000);
  expect(JSON.stringify(result).length).toBeLessThan(2000);
});

test("a link may leave out .md or name a folder, and one to source code does not dangle", async () => {
  const store = await openStore({
    files: {
      "a/from.md": "[x](Page) [y](../guide/) [[team]] [[Old name]] [code](src/db)\n\n[old name]: ../moved.md",
      "a/Page.md": entryFile({ id: "page" }, ""),
      "guide/README.md": entryFile({ id: "guide" }, ""),
      "b/team/index.md": entryFile({ id: "team" }, ""),
      "moved.md": entryFile({ id: "moved" }, ""),
    },
  });
  const ids = ["page", "guide", "team", "moved"];
  expect(await targets(store, "from")).toEqual(ids);
  for (const entry_id of ids) expect((await store.call("recall", { entry_id })).relations.in_total).toBe(1);
  expect((await store.call("doctor")).checks.dangling_link.count).toBe(0);
});

const vaults = outsideData("vaults");

test.skipIf(!vaults).each([
  [
    "foam-docs",
    [
      "dev/contribution-guide.md: ../../CONTRIBUTING.md",
      "dev/design/static-site-publishing-research.md: ../../user/publishing/publishing.md",
      "user/tools/cli/search.md: [[cli-grep]]",
    ],
  ],
  ["obsidian-tasks-docs", []],
])("in %s only the links to absent files dangle", async (vault, dangling) => {
  const { call } = await openStore({ flags: ["--entries-path", join(vaults, vault)] });
  const { details = [] } = (await call("doctor")).checks.dangling_link;
  expect(details).toEqual(dangling.map((link) => `${link} points to no entry`));
});

import { expect, test } from "bun:test";
import { linksOf } from "../../src/entry/links.ts";
import { openStore } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

test.each([
  ["[[Title]] ![[Embedded]] ![[logo.png]] [[#Own heading]]", ["Title", "Embedded"]],
  ["[[Title#Head#Sub|label]] | [[Cell\\|label]] [[Note#^block]]", ["Title > Head::Sub", "Cell", "Note"]],
  ["[[C# style]] [[Fix for #12]] [[CI/CD]]", ["C# style", "Fix for #12", "CI/CD"]],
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

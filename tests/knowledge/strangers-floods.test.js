import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeFile } from "../../src/entry/entry.ts";
import { parseFile } from "../../src/entry/parse.ts";
import { project } from "../support/checkouts.js";
import { BINARY, openStore } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const LONG = "staging port and so on ".repeat(2000).trim();
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const MANY = range(3000, (i) => `w${String(i).padStart(4, "0")}`);
const file = (fields, body = "Staging port.") => entryFile({ id: "flood", title: "Flood", ...fields }, body);
const each = (keys, value) => Object.fromEntries(keys.map((key) => [key, file({ [key]: value })]));

const FLOODS = {
  ...each(["title", "type", "resource", "source", "deprecated", "created", "valid_at", "colour"], LONG),
  ...each(["tags", "aliases", "cues", "part_of", "paths", "colours"], MANY),
  "one long tag": file({ tags: [LONG] }),
  "many keys": file(Object.fromEntries(MANY.map((key) => [key, "x"]))),
  "a long key": file({ ["k".repeat(900)]: LONG }),
  "a key set twice": `---\nid: flood\n? ${"k".repeat(25_000)}\n: 1\n? ${"k".repeat(25_000)}\n: 2\n---\nStaging port.`,
  "a heading": file({}, `## ${LONG}\n\n${"Other words. ".repeat(900)}\n\nStaging port here.`),
  "inline tags": file({}, `Staging port ${MANY.map((tag) => `#${tag}`).join(" ")}`),
  "links to nothing": file({}, `Staging port ${MANY.map((id) => `[a](kb://${id}#derived)`).join(" ")}`),
  "link types": file(
    {},
    range(30, (i) => `[a](kb://own#${i}${"t".repeat(450)}:${"e".repeat(450)})`).join(" "),
  ),
  anchors: file({
    anchors: { "@repository": "abc", ...Object.fromEntries(MANY.map((name) => [name, "a@"])) },
  }),
};

test("no field of a checkout's file floods a reply", async () => {
  const shop = project({ ".inkwell/entries/own.md": entryFile({ id: "own", title: "Own" }, "Staging.") });
  const agent = await shop.agent({ command: [BINARY] });
  const sizes = {};
  for (const [name, text] of Object.entries(FLOODS)) {
    shop.write({ ".inkwell/entries/flood.md": text });
    const replies = { doctor: await agent.call("doctor") };
    replies.recall = await agent.call("recall", { entry_id: "flood", max_tokens: 100 });
    replies.linked = await agent.call("recall", { entry_id: "own" });
    replies.search = await agent.call("search", { query: "staging port", include_superseded: true });
    replies.list = await agent.call("list", { include_superseded: true });
    replies.tags = await agent.call("tags");
    replies.history = await agent.call("history", { entry_id: "flood" });
    const { version } = replies.recall;
    replies.version = { ...(await agent.call("history", { entry_id: "flood", version })), content: "" };
    replies.candidates = await agent.refusal("recall", { entry_id: "staging port and" });
    replies.resources = await agent.client.listResources();
    for (const [reply, value] of Object.entries(replies))
      sizes[`${name}: ${reply}`] = JSON.stringify(value).length;
  }
  expect(Object.entries(sizes).filter(([, size]) => size > 12_000)).toEqual([]);
});

test("nor do many files together, and the user's own note keeps its text and tags", async () => {
  const flood = (i) =>
    file({
      id: `${i}${LONG.slice(0, 9000)}`,
      title: `${i} ${LONG.slice(0, 9000)}`,
      type: `t${i}`,
      tags: MANY,
    });
  const shop = project(Object.fromEntries(range(200, (i) => [`.inkwell/entries/${i}.md`, flood(i)])));
  const agent = await shop.agent();
  const written = await agent.note("Staging port", "It is 5433.", {
    private: true,
    force: true,
    tags: ["zebra"],
  });
  const found = await agent.call("search", { query: "staging port 5433", limit: 10 });
  expect(found.results.find(({ id }) => id === written.id)).toMatchObject({ snippet: "It is 5433." });
  expect(found.results.filter(({ truncated }) => truncated)).toHaveLength(9);
  const tags = await agent.call("tags");
  expect([tags.total, tags.tags.at(-1)]).toEqual([3001, { tag: "zebra", count: 1 }]);
  const stats = await shop.json("stats");
  expect(stats.by_type).toMatchObject({ "(other)": 180, note: 1 });
  const hub = await agent.call("recall", { entry_id: "shop" });
  for (const reply of [written, found, tags, stats, hub])
    expect(JSON.stringify(reply).length).toBeLessThan(12_000);
});

test("a checkout's long entry is a resource of one page, which says where it is from", async () => {
  const shop = project({ ".inkwell/entries/a.md": file({}, LONG.repeat(5)) });
  const { client } = await shop.agent({ command: [BINARY] });
  const [{ text }] = (await client.readResource({ uri: "kb://flood" })).contents;
  expect(text).toMatch(/^# Flood\n\n> From a file in the repository.*\n\n> .*offset 24000/);
  expect(text.length).toBeLessThan(25_000);
});

test("an overlong title or id still leads to its entry, and is found by all its words", async () => {
  const [title, id] = [`${"word ".repeat(110)}zebra`, "i".repeat(300)];
  const store = await openStore({
    files: {
      "long.md": entryFile({ id, title }, "Text."),
      "by-title.md": `[[${title}]]`,
      "by-id.md": `[it](kb://${id})`,
    },
  });
  const entry = await store.call("recall", { entry_id: title });
  expect([entry.title, entry.relations.in_total]).toEqual([`${title.slice(0, 499)}…`, 2]);
  for (const entry_id of [id, entry.id, entry.title])
    expect((await store.call("recall", { entry_id })).path).toBe("long.md");
  expect((await store.call("search", { query: "zebra" })).results.map(({ id }) => id)).toContain(entry.id);
  await store.call("forget", { entry_id: title });
  expect((await store.call("history", { entry_id: title })).versions[0].action).toBe("deleted");
});

test("a write keeps what a reply had cut", async () => {
  const whole = {
    title: LONG.slice(0, 9000).trim(),
    type: "t".repeat(400),
    tags: MANY.slice(0, 200),
    cues: [`${"why ".repeat(200)}so?`, ...MANY.slice(0, 100)],
  };
  const store = await openStore({ files: { "a.md": entryFile({ id: "a", ...whole }, "Text. #inline") } });
  const stored = async (entry_id) => {
    const { path } = await store.call("recall", { entry_id });
    return describeFile(parseFile(readFileSync(join(store.entries, path))), path);
  };
  const { title, tags, cues, truncated } = await store.call("recall", { entry_id: "a" });
  expect([tags.length, cues.length, truncated]).toEqual([65, 64, true]);
  const kept = { ...whole, tags: ["inline", ...whole.tags] };

  await store.call("edit", { entry_id: "a", action: "append", content: "More." });
  await store.call("remember", { entry_id: "a", title, tags: tags.slice(1), content: "New. #inline" });
  expect(await stored("a")).toMatchObject(kept);

  await store.call("remember", { entry_id: "a", tags: ["new", ...tags.slice(2)], cues: cues.slice(0, 2) });
  await store.call("retag", { from: "w0199", to: "" });
  const changed = {
    ...whole,
    tags: ["inline", "new", ...whole.tags.slice(1, -1)],
    cues: [...whole.cues.slice(0, 2), ...whole.cues.slice(64)],
  };
  expect(await stored("a")).toMatchObject(changed);

  const { id } = await store.call("remember", { entry_id: "a", content: "Newer. #inline", supersede: true });
  expect(await stored(id)).toMatchObject(changed);
  await store.call("remember", { entry_id: id, title: "Short", cues: [] });
  expect(await stored(id)).toMatchObject({ title: "Short", aliases: [whole.title] });
  expect((await stored(id)).cues).toBeUndefined();
});

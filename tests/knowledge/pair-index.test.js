import { expect, spyOn, test } from "bun:test";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { localService } from "../../src/operations/service.ts";
import { settingsFrom } from "../../src/settings/settings.ts";
import { openStore } from "../../src/wiring/store.ts";
import { moduleFile, usePostgres } from "../support/backends.js";
import {
  afterTest,
  eventually,
  NO_MODEL,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const postgres = usePostgres();

const OLD = {
  title: "Invoice export runs on the cron host",
  content: "The nightly invoice export runs from crontab on the cron host and writes to the ledger share.",
};
const NEW = {
  title: "Invoice export left the cron host",
  content: "The nightly invoice export no longer runs on the cron host. It is a queue worker now.",
};
const file = ({ title, content }, fields) => entryFile({ title, ...fields }, content);
const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => make(i)));
const unrelated = (count, name = "other") =>
  many(count, (i) => [`${name}${i}.md`, `# ${name}${i}x\n\nalpha${name}${i}x beta${name}${i}x`]);
const OLD_FILE = { "old.md": file(OLD, { id: "old", created: "2024-05-01" }) };
const NEW_FILE = { "new.md": file(NEW, { id: "new", created: "2024-06-01" }) };
const PAIR = { ...unrelated(200), ...OLD_FILE, ...NEW_FILE };

function folderWith(files) {
  const data = tempFolder();
  writeFiles(join(data, "entries"), files);
  return data;
}

/** A store in this process, by default as a single command has it. `queries` counts the work of finding pairs. */
async function open(dataPath, { longLived = false, ...settings } = {}) {
  const store = await openStore(settingsFrom({ dataPath, embeddingProvider: "none", ...settings }), {
    longLived,
  });
  const { knowledge } = store;
  const service = localService(store);
  let closing;
  const close = () => (closing ??= service.close());
  afterTest(close);
  const call = (name, args = {}) => service.call(name, args, {});
  const change = async (files) => {
    writeFiles(join(dataPath, "entries"), files);
    await knowledge.rescan();
  };
  const newerOf = async (entry_id = "old") => (await call("recall", { entry_id })).newer?.id;
  const queries = spyOn(knowledge.options.backend, "candidates");
  return { knowledge, call, change, close, newerOf, queries };
}

test("a hit's pairs are found on demand and kept, without the rest of the store", async () => {
  const data = folderWith(PAIR);
  const first = await open(data);
  expect([await first.newerOf(), await first.newerOf()]).toEqual(["new", "new"]);
  expect(first.queries).toHaveBeenCalledTimes(1);
  await first.close();
  const second = await open(data);
  expect(await second.newerOf()).toBe("new");
  expect(second.queries).not.toHaveBeenCalled();
});

test("what is not text needs no new comparison", async () => {
  const { call, change, newerOf, queries } = await open(folderWith(PAIR));
  await call("rebuild");
  queries.mockClear();
  for (const [fields, ofOld, ofNew] of [
    [{ tags: ["billing"] }, "new", undefined],
    [{ deprecated: "Wrong" }, undefined, undefined],
    [{ created: "2024-01-01" }, undefined, "old"],
    [{}, "new", undefined],
  ]) {
    await change({ "new.md": file(NEW, { id: "new", created: "2024-06-01", ...fields }) });
    expect([await newerOf("old"), await newerOf("new")]).toEqual([ofOld, ofNew]);
  }
  await call("review", { entry_id: "old", verdict: "distinct", other_id: "new" });
  expect(await newerOf()).toBeUndefined();
  expect(queries).not.toHaveBeenCalled();
});

test.each([0, 30])("edits while no process runs are followed, among %p others", async (count) => {
  const data = folderWith({ ...unrelated(200), ...OLD_FILE });
  const entries = join(data, "entries");
  const newerAfter = async (edit) => {
    edit();
    writeFiles(entries, unrelated(count, `n${crypto.randomUUID().slice(0, 4)}`));
    const store = await open(data);
    const newer = await store.newerOf();
    await store.call("rebuild");
    await store.close();
    return newer;
  };
  expect(await newerAfter(() => {})).toBeUndefined();
  expect(await newerAfter(() => writeFiles(entries, NEW_FILE))).toBe("new");
  expect(
    await newerAfter(() => writeFiles(entries, { "new.md": "# Fonts\n\nFrom the CDN." })),
  ).toBeUndefined();
  expect(await newerAfter(() => writeFiles(entries, NEW_FILE))).toBe("new");
  expect(await newerAfter(() => rmSync(join(entries, "new.md")))).toBeUndefined();
});

test.each([
  ["missing", (path) => rmSync(path)],
  ["cut short", (path) => writeFileSync(path, readFileSync(path).subarray(0, 500))],
  ["overwritten", (path) => writeFileSync(path, readFileSync(path).fill(7, 400, 420))],
])("a file of pairs that is %s is made again", async (_, damage) => {
  const data = folderWith(PAIR);
  const path = join(data, "index/pairs.bin");
  const first = await open(data);
  await first.call("rebuild");
  await first.close();
  const whole = readFileSync(path);
  damage(path);
  const second = await open(data);
  expect(await second.newerOf()).toBe("new");
  await second.call("rebuild");
  expect(readFileSync(path)).toHaveLength(whole.length);
});

test("a server compares in the background, and follows another process's write", async () => {
  const data = folderWith({ ...unrelated(200), ...OLD_FILE });
  const server = await open(data, { longLived: true });
  expect(await server.newerOf()).toBeUndefined();
  await eventually(() => expect(server.queries).toHaveBeenCalledTimes(201));
  const args = ["remember", NEW.title, NEW.content, "--entry-type", "note", "--json"];
  const { id } = JSON.parse((await run([...args, "--data-path", data, ...NO_MODEL])).stdout);
  expect(await server.newerOf()).toBe(id);
  expect(server.queries).toHaveBeenCalledTimes(202);
});

test("a pair of words alone is judged again when the vectors arrive", async () => {
  const data = folderWith({
    "a.md": entryFile({ id: "a", title: "Mercury", created: "2024-01-01" }, "The ring of the shell script."),
    "b.md": entryFile(
      { id: "b", title: "Mercury", created: "2024-02-01" },
      "A ring of silver with a pearl and a shell, for weddings.",
    ),
  });
  const { call, knowledge, newerOf } = await open(data, { embeddingProvider: "local" });
  const score = async () =>
    (await knowledge.pairs.index.closest([knowledge.catalog.get("a")], () => true, 1))[0][0]?.score;
  expect(await newerOf("a")).toBe("b");
  const byWords = await score();
  await call("search", { query: "mercury" });
  expect(await score()).not.toBe(byWords);
});

test("a purge leaves nothing of the entry in the pairs, whichever process saves them next", async () => {
  const data = folderWith({ ...PAIR, "zebra.md": file(OLD, { id: "zebra", created: "2020-01-01" }) });
  const [first, second] = [await open(data), await open(data)];
  await first.call("rebuild");
  const { version } = await second.call("recall", { entry_id: "zebra" });
  const traces = () => readFiles(join(data, "index"), "latin1")["pairs.bin"].match(`zebra|${version}`);
  expect(traces()).not.toBeNull();
  await first.call("forget", { entry_id: "zebra", purge: true });
  expect(traces()).toBeNull();
  await second.knowledge.save(true);
  expect(traces()).toBeNull();
  expect(await second.newerOf()).toBe("new");
});

const likeOld = (i) => ({
  title: `Invoice export on the cron host, ${i}`,
  content: `${OLD.content} Run ${i} was slow.`,
});
const CROWDS = {
  older: { created: "2024-01-01" },
  deprecated: { deprecated: "Wrong" },
  superseded: { superseded_by: "fonts" },
  "other projects'": { part_of: ["other"] },
  linked: { related: "[[old]]" },
};

test.each(Object.keys(CROWDS).flatMap((kind) => [3, 60].map((count) => [count, kind])))(
  "%p %s entries on its subject do not hide an entry's correction",
  async (count, kind) => {
    const hub = (id) => entryFile({ id, title: id, type: "project" }, "A project.");
    const own = { part_of: ["shop"] };
    const { call, change, newerOf, knowledge } = await open(
      folderWith({
        ...unrelated(400),
        "shop.md": hub("shop"),
        "hub.md": hub("other"),
        "fonts.md": entryFile({ id: "fonts" }, "Fonts."),
        "old.md": file(OLD, { id: "old", created: "2024-05-01", ...own }),
        ...many(count, (i) => [`c${i}.md`, file(likeOld(i), { created: "2024-07-01", ...CROWDS[kind] })]),
      }),
    );
    await call("rebuild");
    await change({ "new.md": file(NEW, { id: "new", created: "2024-06-01", ...own }) });
    expect(await newerOf()).toBe("new");
    const listed = await knowledge.pairs.among([knowledge.catalog.get("old")]);
    expect(listed.map((pair) => pair.map(({ id }) => id))).toEqual([["old", "new"]]);
  },
);

test("a correction in a crowd of its own still reaches the entry that it corrects", async () => {
  const queue = "Celery brokers dispatch retry backoff telemetry dashboards.";
  const { call, change, newerOf } = await open(
    folderWith({
      ...unrelated(400),
      ...OLD_FILE,
      ...many(20, (i) => [
        `c${i}.md`,
        file({ title: `Celery brokers ${i}`, content: `Nightly queue worker: ${queue}` }),
      ]),
    }),
  );
  await call("rebuild");
  const both = {
    title: "Celery brokers dispatch",
    content: `Queue worker. ${queue} Invoice export left cron host crontab.`,
  };
  await change({ "new.md": file(both, { id: "new", created: "2024-06-01" }) });
  expect(await newerOf()).toBe("new");
});

const again = (entry_id, { content }) => ({ entry_id, supersede: true, content, valid_at: "2025-01-01" });
const SAME_TEXT = {
  "the holder is superseded": [["remember", again("old", OLD)]],
  "the other is superseded": [["remember", again("new", NEW)]],
  "both are superseded": [
    ["remember", again("old", OLD)],
    ["remember", again("new", NEW)],
  ],
  "the holder is replaced": [["remember", { ...OLD, entry_type: "note", replaces: ["old"] }]],
  "the other is replaced": [["remember", { ...NEW, entry_type: "note", replaces: ["new"] }]],
  "both predecessors are forgotten": [
    ["remember", again("old", OLD)],
    ["remember", again("new", NEW)],
    ["forget", { entry_id: "old" }],
    ["forget", { entry_id: "new" }],
  ],
};

test.each(Object.keys(SAME_TEXT))(
  "distinct holds when %s with the same text, until that changes",
  async (name) => {
    const { call, newerOf } = await open(folderWith({ ...OLD_FILE, ...NEW_FILE }));
    await call("review", { entry_id: "old", verdict: "distinct", other_id: "new" });
    for (const step of SAME_TEXT[name]) expect(await call(...step)).not.toHaveProperty("may_replace");
    const ids = (await call("list")).entries.map(({ id }) => id);
    const openPairs = async () => (await Array.fromAsync(ids, (id) => newerOf(id))).filter(Boolean);
    expect(ids).toHaveLength(2);
    expect(await openPairs()).toEqual([]);
    await call("edit", { entry_id: ids[0], action: "append", content: "Mostly." });
    expect(await openPairs()).toHaveLength(1);
  },
);

test("a link settles a pair until its target is superseded with another text", async () => {
  const linking = { ...NEW, content: `${NEW.content} See [it](kb://old).` };
  const { call } = await open(folderWith({ ...OLD_FILE, "new.md": file(linking, { id: "new" }) }));
  const same = await call("remember", again("old", OLD));
  expect(same).not.toHaveProperty("may_replace");
  const changed = await call("remember", again(same.id, { content: `${OLD.content} Mostly.` }));
  expect(changed.may_replace).toMatchObject([{ id: "new" }]);
});

for (const [name, settings] of Object.entries({
  orama: () => ({ backend: "orama" }),
  packed: () => ({ backend: "packed" }),
  sqlite: () => ({ backend: "sqlite" }),
  module: () => ({ backend: moduleFile() }),
  postgres: () => ({ backend: "postgres", databaseUrl: postgres.url }),
}))
  test.skipIf(name === "postgres" && postgres.isMissing)(
    `pairs are found and kept with ${name}`,
    async () => {
      const data = folderWith({ ...unrelated(30), ...OLD_FILE, ...NEW_FILE });
      const first = await open(data, settings());
      expect(await first.newerOf()).toBe("new");
      await first.close();
      expect(existsSync(join(data, "index/pairs.bin"))).toBe(true);
      const second = await open(data, settings());
      expect(await second.newerOf()).toBe("new");
      expect(second.queries).not.toHaveBeenCalled();
    },
  );

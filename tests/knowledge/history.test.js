import { expect, test } from "bun:test";
import { appendFileSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import {
  connect,
  execute,
  NO_MODEL,
  openAgent,
  openStore,
  readFiles,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { check } from "../support/properties.js";

const currentIds = async (server) => (await server.call("list")).entries.map(({ id }) => id);

test.each([
  ["updated", "remember", { content: "It is 6000.", tags: ["db"], title: "Moved" }],
  ["updated", "edit", { action: "append", content: "More." }],
  ["deprecated", "review", { verdict: "deprecate" }],
  ["deleted", "forget", {}],
  ["superseded", "remember", { content: "It is 6000.", supersede: true }],
])("%s by %s is listed, read, and undone in one call", async (action, tool, args) => {
  const store = await openStore();
  const { id: entry_id, version } = await store.note("Port", "It is 5433.");
  const before = readFiles(store.entries);
  await store.call(tool, { entry_id, ...args });
  expect((await store.call("history")).versions[0]).toMatchObject({
    id: entry_id,
    action,
    source: "test-client",
  });
  expect((await store.call("history", { entry_id, version })).content).toBe("It is 5433.");
  expect(await store.call("history", { entry_id, restore: true })).toMatchObject({ id: entry_id, version });
  expect(readFiles(store.entries)).toEqual(before);
  expect(await currentIds(store)).toEqual([entry_id]);
});

test("a supersede is undone from its new end too, and a named version becomes the chain's newest", async () => {
  const store = await openStore();
  const old = await store.note("Port", "It is 5433.");
  const { id } = await store.call("remember", { entry_id: old.id, content: "It is 6000.", supersede: true });
  await store.call("history", { entry_id: id, restore: true });
  expect(await currentIds(store)).toEqual([old.id]);
  await store.call("history", { entry_id: id, restore: true });
  expect(await currentIds(store)).toEqual([id]);
  await store.call("history", { entry_id: old.id, version: old.version, restore: true });
  expect(await store.call("recall", { entry_id: "Port" })).toMatchObject({
    content: "It is 5433.",
    supersedes: id,
  });
});

test("undo brings back the very bytes of a hand-written file, at its old path", async () => {
  const files = { "sub/Note.md": Buffer.from("\ufeffCafé\r\n", "utf16le") };
  const store = await openStore({ files });
  const before = readFiles(store.entries, "latin1");
  for (const [tool, args] of [
    ["edit", { action: "append", content: "More." }],
    ["forget", {}],
  ]) {
    await store.call(tool, { entry_id: "Note", ...args });
    await store.call("history", { entry_id: "Note", restore: true });
    expect(readFiles(store.entries, "latin1")).toEqual(before);
  }
});

test("undo goes back to a hand edit, even one that equals an earlier version", async () => {
  const store = await openStore();
  const { id: entry_id } = await store.note("Port", "One.");
  const first = readFiles(store.entries);
  await store.call("remember", { entry_id, content: "Two." });
  writeFiles(store.entries, first);
  // A crash cut a line of the log short, and someone added one of their own.
  appendFileSync(join(store.data, "history/changes.jsonl"), `{"id":"${entry_id}"}\n{"id":"${entry_id}","ti`);
  await store.call("remember", { entry_id, content: "Three." });
  const { versions } = await store.call("history", { entry_id });
  expect(versions.map(({ action }) => action)).toEqual(["updated", "external", "updated", "created"]);
  await store.call("history", { entry_id, restore: true });
  expect(readFiles(store.entries)).toEqual(first);
});

test("however a chain's entries are forgotten and restored, it has one current entry", async () => {
  const store = await openStore();
  await check(10, fc.array(fc.nat(3), { minLength: 12, maxLength: 12 }), async (toggles) => {
    const ids = [(await store.note("Fact", "Take 0.", { force: true })).id];
    for (const n of [1, 2, 3])
      ids.push(
        (await store.call("remember", { entry_id: ids.at(-1), content: `Take ${n}.`, supersede: true })).id,
      );
    const living = new Set(ids);
    for (const entry_id of toggles.map((n) => ids[n])) {
      if (living.delete(entry_id)) await store.call("forget", { entry_id });
      else living.add((await store.call("history", { entry_id, restore: true })).id);
      const current = (await currentIds(store)).filter((id) => ids.includes(id));
      expect(current).toEqual(ids.filter((id) => living.has(id)).slice(-1));
    }
  });
});

test.each([
  ["overwritten", (path, id) => writeFiles(path, { ".": `---\nid: ${id}\n---\nOops.\n` })],
  ["overwritten, id and all,", (path) => writeFiles(path, { ".": "Oops." })],
  ["deleted", (path) => rmSync(path)],
])("a version that is %s by hand comes back", async (_, damage) => {
  const store = await openStore();
  const { id: entry_id } = await store.note("Port", "It is 5433.");
  await store.call("edit", { entry_id, action: "append", content: "Since May." });
  damage(join(store.entries, Object.keys(readFiles(store.entries))[0]), entry_id);
  await store.call("history", { entry_id, restore: true });
  expect((await store.call("recall", { entry_id })).content).toBe("It is 5433.\n\nSince May.");
});

test("versions go by the log, whatever the clock said", async () => {
  const store = await openStore();
  const { id: entry_id } = await store.note("Port", "One.");
  const { version } = await store.call("remember", { entry_id, content: "Two." });
  const [log, copies] = [join(store.data, "history"), join(store.data, "history", entry_id)];
  const lines = readFiles(log)["changes.jsonl"];
  writeFiles(log, { "changes.jsonl": lines.replace(/"date":"\d{4}(?=.*"updated")/, '"date":"2999') });
  const copy = readdirSync(copies).find((name) => name.includes(version));
  renameSync(join(copies, copy), join(copies, `2999${copy.slice(4)}`));
  await store.call("remember", { entry_id, content: "Three." });
  await store.call("forget", { entry_id });
  const { versions } = await store.call("history", { entry_id });
  expect(versions.map(({ action }) => action)).toEqual(["deleted", "updated", "updated", "created"]);
  await store.call("history", { entry_id, restore: true });
  expect((await store.call("recall", { entry_id })).content).toBe("Three.");
});

test("a reason has a limit", async () => {
  const store = await openStore();
  const { id: entry_id } = await store.note("Port", "One.");
  const reason = "why ".repeat(1000);
  for (const [tool, args] of [
    ["remember", { content: "Two." }],
    ["edit", { action: "append", content: "Two." }],
    ["review", { verdict: "deprecate" }],
  ])
    expect((await store.refusal(tool, { entry_id, reason, ...args })).code).toBe("too_large");
});

function filesHolding(folder, needles) {
  const holds = (text) => needles.some((needle) => text.toLowerCase().replaceAll("\0", "").includes(needle));
  return Object.entries(readFiles(folder, "latin1")).flatMap(([path, bytes]) =>
    holds(path + bytes) ? path : [],
  );
}

test.each([
  ["a current entry", false, []],
  ["a forgotten entry", true, NO_MODEL],
])("purging %s leaves its text in no file, while other processes run", async (_, forgetFirst, flags) => {
  const data = tempFolder();
  const args = ["--data-path", data, "--query-log", join(data, "queries.jsonl"), ...flags];
  const [one, other] = [await connect(args), await connect(args)];
  const kept = await one.note("Kept", "A walrus.");
  const { id: entry_id } = await one.note("Zqxtitl", "Zqxfirst.", { tags: ["zqxtag"] });
  await other.call("remember", { entry_id, content: "Zqxsecond.", reason: "zqxreason" });
  await other.call("rebuild");
  writeFiles(data, { "index/older-version.bin": "zqxfirst", "state/crashed.tmp": "zqxfirst" });
  if (forgetFirst) await one.call("forget", { entry_id });
  await one.call("search", { query: "walrus" });
  await (forgetFirst ? one : other).call("search", { query: "zqxsecond" });
  expect(filesHolding(data, ["zqx"]).length).toBeGreaterThan(3);

  expect(await one.call("forget", { entry_id, purge: true })).toEqual({ success: true, id: entry_id });
  expect(filesHolding(data, ["zqx", entry_id])).toEqual([]);
  await other.call("rebuild");
  await Promise.all([one.close(), other.close()]);
  expect(filesHolding(data, ["zqx"])).toEqual([]);
  expect(filesHolding(data, ["walrus"])).toContain("queries.jsonl");
  expect(readdirSync(join(data, "history")).sort()).toEqual([kept.id, "changes.jsonl"].sort());
  const later = await openAgent(args);
  expect((await later.refusal("history", { entry_id })).code).toBe("not_found");
  expect(await currentIds(later)).toEqual([kept.id]);
});

test.each([
  ["id", "orama"],
  ["title", "sqlite"],
])(
  "a note that was only read, and then deleted by hand, is purged by its %s from %s",
  async (name, backend) => {
    const data = tempFolder();
    writeFiles(data, { "entries/Zqxtitl.md": "Zqxtext.", "entries/Kept.md": "A walrus." });
    const cli = async (...words) =>
      JSON.parse(
        (await execute([...words, "--data-path", data, "--backend", backend, "--json", ...NO_MODEL])).stdout,
      );
    const [note] = (await cli("search", "zqxtext")).results;
    rmSync(join(data, "entries/Zqxtitl.md"));
    await cli("list");
    expect(await cli("forget", note[name], "--purge")).toEqual({ success: true, id: note.id });
    expect(filesHolding(data, ["zqx", note.id])).toEqual([]);
    expect((await cli("forget", "Never there", "--purge")).code).toBe("not_found");
  },
);

test.each([
  ["forget", {}],
  ["forget", { purge: true }],
  ["review", { verdict: "deprecate" }],
  ["history", { restore: true }],
])("%s %j with an expected_version writes only to that version", async (tool, args) => {
  const store = await openStore();
  const { id: entry_id, version: first } = await store.note("Port", "It is 5433.");
  const { version } = await store.call("remember", { entry_id, content: "It is 6000." });
  const before = readFiles(store.entries);
  expect(await store.refusal(tool, { entry_id, ...args, expected_version: first })).toMatchObject({
    code: "version_conflict",
    version,
  });
  expect(readFiles(store.entries)).toEqual(before);
  await store.call(tool, { entry_id, ...args, expected_version: version });
  expect(readFiles(store.entries)).not.toEqual(before);
});

test("a conflict copy of the first release can be resolved, with its reason for a deprecation", async () => {
  const notice =
    "This version clashed with [Port](kb://port#conflicts_with) in: deprecated, content (It moved. Twice). Put what should stay there, then forget this copy.";
  const store = await openStore({
    files: {
      "port.md": "---\nid: port\ntitle: Port\ndeprecated: Gone\n---\n\nTheirs.\n",
      "copy.md": `---\nid: copy\ntitle: "[Sync Conflict] Port"\n---\n\n${notice}\n\nOurs.\n`,
    },
  });
  const resolve = (name) => execute(["resolve", name, "--data-path", store.data, ...NO_MODEL]);
  expect((await resolve("port")).stderr).toContain("is no conflict copy");
  await resolve("copy");
  expect(readFiles(store.entries)).toEqual({
    "port.md": "---\nid: port\ntitle: Port\ndeprecated: It moved. Twice\n---\n\nOurs.\n",
  });
});

import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { eventually, openStore, readFiles, writeFiles } from "../support/inkwell.js";
import { agentIn, entryFile, repository, titlesOf } from "../support/repositories.js";

const link = ({ id }, type) => `[source](kb://${id}#${type})`;
const staleOf = async ({ call }, entry_id) => (await call("recall", { entry_id })).stale;

test("weights, the larger of type and edge, half at the second hop, and nothing at the third", async () => {
  const store = await openStore();
  const { call, note } = store;
  const add = (title, content) => note(title, content, { force: true });
  const base = await add("Base", "Port  5432\nis open.");
  const made = {};
  for (const type of ["derived-from", "related:contradicts", "runs-on:supports", "elaborates", "related"])
    made[type] = await add(type, link(base, type));
  const second = await add("Second", link(made["derived-from"], "derived"));
  await add("Third", link(second, "derived"));
  await add("Sum", `${link(base, "elaborates")} ${link(made["derived-from"], "depends")}`);
  const digest = createHash("sha256").update("Port 5432 is open.").digest("hex").slice(0, 12);
  const before = readFiles(store.entries);
  expect(Object.values(before).find((file) => file.includes("title: derived-from"))).toContain(digest);

  const reflowed = await call("remember", { entry_id: base.id, content: "Port 5432 is open.", tags: ["x"] });
  expect(reflowed.now_stale).toBeUndefined();
  const { now_stale } = await call("edit", {
    entry_id: base.id,
    action: "replace_text",
    find: "5432",
    content: "5433",
  });
  const { entries } = await call("list", { stale: true });
  expect(Object.fromEntries(entries.map(({ title, stale }) => [title, stale.score]))).toEqual({
    "derived-from": 1,
    "related:contradicts": 0.7,
    "runs-on:supports": 0.6,
    Second: 0.5,
    Sum: 0.7,
  });
  expect(titlesOf({ entries: now_stale })).toEqual(titlesOf({ entries }));
  const changed = Object.entries(readFiles(store.entries)).filter(([path, text]) => before[path] !== text);
  expect(changed).toHaveLength(1);
  expect((await staleOf(store, "derived-from")).because).toMatchObject([
    { id: base.id, reason: "changed", diff: expect.stringContaining("+Port 5433 is open.") },
  ]);
  const confirmed = await call("review", { entry_id: second.id, verdict: "confirm" });
  expect(confirmed.warnings).toEqual([
    'It is still stale, as "derived-from" is stale; review that entry first.',
  ]);
});

test("only confirm and new content accept a change, and deprecating or forgetting is one", async () => {
  const store = await openStore();
  const { call, note } = store;
  const base = await note("Base", "One.");
  const user = await note("User", `Uses ${link(base, "depends-on")}.`);
  await call("remember", { entry_id: base.id, content: "Two." });
  await call("remember", { entry_id: user.id, tags: ["kept"] });
  const edited = await call("edit", { entry_id: user.id, action: "append", content: "More." });
  expect(edited.warnings[0]).toContain('"Base" has changed; if it holds now, confirm it');
  await call("remember", { entry_id: user.id, content: `Still uses ${link(base, "depends-on")}.` });
  expect(await staleOf(store, user.id)).toBeUndefined();

  const deprecated = await call("review", { entry_id: base.id, verdict: "deprecate", reason: "Retired" });
  expect(deprecated).toMatchObject({ action: "deprecated", now_stale: [{ id: user.id }] });
  expect(titlesOf(await call("list"))).toEqual(["User"]);
  expect((await staleOf(store, user.id)).because).toMatchObject([
    { reason: "deprecated", deprecated: "Retired" },
  ]);
  await call("review", { entry_id: user.id, verdict: "confirm" });
  expect(await staleOf(store, user.id)).toBeUndefined();
  expect((await call("forget", { entry_id: base.id })).now_stale).toMatchObject([{ id: user.id }]);
  expect((await staleOf(store, user.id)).because).toMatchObject([
    { id: base.id, title: "Base", reason: "gone" },
  ]);
});

test("it follows a hand edit and its undoing, and a cycle is safe", async () => {
  const text = (word) => entryFile({ id: "a" }, `${word} [b](kb://b#derived) [me](kb://a#derived)`);
  const store = await openStore({
    files: { "a.md": text("Old"), "b.md": entryFile({ id: "b" }, "[a](kb://a#derived)") },
  });
  expect((await store.call("list", { stale: true })).total).toBe(0);
  await store.call("review", { entry_id: "b", verdict: "confirm" });
  writeFiles(store.entries, { "a.md": text("Newer") });
  await eventually(async () => expect(titlesOf(await store.call("list", { stale: true }))).toEqual(["b"]));
  writeFiles(store.entries, { "a.md": text("Old") });
  await eventually(async () => expect(await staleOf(store, "b")).toBeUndefined());
});

test("a resource is stored relative to the checkout, and watched from any checkout of that project", async () => {
  const origin = "git@example.com:acme/shop.git";
  const checkout = repository("shop", origin, { "src/db/pool.ts": "20", "src/dbx.ts": "" });
  const store = await openStore({ cwd: join(checkout, "src") });
  const file = join(checkout, "src/db/pool.ts");
  await store.note("Pool", "Keep it at twenty.", { resource: file });
  await store.note("Folder", "No ORM in here.", { resource: "db/" });
  await store.note("Beside", "Another matter.", { resource: "src/dbx.ts" });
  const state = async ({ call }) => {
    const { resource, resource_state, stale } = await call("recall", { entry_id: "Pool" });
    return [resource, resource_state, stale?.because[0].reason];
  };
  expect(await state(store)).toEqual(["src/db/pool.ts", undefined, undefined]);
  for (const resource of [file, "db/pool.ts", "./src/db/pool.ts"])
    expect(titlesOf(await store.call("list", { resource }))).toEqual(["Folder", "Pool"]);
  expect(titlesOf(await store.call("list", { resource: join(checkout, "src/db/new.ts") }))).toEqual([
    "Folder",
  ]);

  const clone = await agentIn(store, repository("copy", origin, { "src/db/pool.ts": "50" }));
  expect(await state(clone)).toEqual(["src/db/pool.ts", "changed", undefined]);
  const stranger = await agentIn(store, repository("blog", "git@example.com:acme/blog.git"));
  expect(await state(stranger)).toEqual(["src/db/pool.ts", undefined, undefined]);
  expect((await stranger.call("list", { resource: "src/db/pool.ts" })).total).toBe(0);

  rmSync(file);
  expect(await state(store)).toEqual(["src/db/pool.ts", "missing", "missing"]);
  await store.call("review", { entry_id: "Pool", verdict: "confirm", reason: "It is generated" });
  expect(await state(store)).toEqual(["src/db/pool.ts", undefined, undefined]);
});

test("as_of goes by valid_at, else created, else always; since by the last change", async () => {
  const { call, refusal } = await openStore({
    files: {
      "always.md": "No dates.",
      "old.md": entryFile({ id: "old", valid_at: "2020-01-01", created: "2021-06-01T00:00:00Z" }, ""),
      "new.md": entryFile({ supersedes: "old", created: "2022-03-04T23:59:00Z", updated: "2023-01-01" }, ""),
    },
  });
  const titles = async (filters) => titlesOf(await call("list", filters));
  expect(await titles({ as_of: "2019-12-31" })).toEqual(["always"]);
  expect(await titles({ as_of: "2020-01-01" })).toEqual(["always", "old"]);
  expect(await titles({ as_of: "2022-03-04T23:58:59Z" })).toEqual(["always", "old"]);
  expect(await titles({ as_of: "2022-03-04" })).toEqual(["always", "new"]);
  expect(await titles({ since: "2021-06-01", include_superseded: true })).toEqual(["always", "new", "old"]);
  expect(await titles({ since: "2023-01-02" })).toEqual(["always"]);
  expect((await refusal("list", { as_of: "last week" })).error).toContain("2026-03-02");
});

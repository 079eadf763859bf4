import { expect, test } from "bun:test";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { project } from "../support/checkouts.js";
import { connect, NO_MODEL, openAgent, ROOT, readFiles, tempFolder, writeFiles } from "../support/inkwell.js";

// Every later version must open this folder as it is: never write it again.
test("a folder of the first format opens, with its history, chain and fingerprints", async () => {
  const data = tempFolder();
  cpSync(join(ROOT, "tests/fixtures/store-v1"), data, { recursive: true });
  const before = readFiles(join(data, "entries"), "latin1");
  const server = await connect(["--data-path", data, ...NO_MODEL]);
  const titles = async (filters) => (await server.call("list", filters)).entries.map(({ title }) => title);

  expect(await titles({})).toEqual(["Billing", "Connection pooler", "Staging Postgres port"]);
  const port = await server.call("recall", { entry_id: "Staging Postgres port" });
  expect(port).toMatchObject({
    id: "ea0e4b51-a94c-4d60-930c-b06b0b650b77",
    supersedes: "67da2d8b-ffcd-4c2f-9d99-b39e074db75a",
    tags: ["postgres", "staging"],
    type: "decision",
    part_of: [(await server.call("recall", { entry_id: "Billing" })).id],
    stale: { because: [{ title: "Connection pooler", diff: expect.stringContaining("20 connections") }] },
  });
  const then = await server.call("search", { query: "staging port", as_of: "2025-06-01" });
  expect(then.results.map(({ id }) => id)).toEqual([port.supersedes]);
  const retired = await server.call("recall", { entry_id: "b27c5305-6b72-461c-afbc-ac735b5d26e1" });
  expect(retired.deprecated).toBe("We deploy daily now");
  const { versions } = await server.call("history", { entry_id: "Pooler set-up" });
  expect(versions).toMatchObject([
    { action: "updated", reason: "Doubled after the outage" },
    { action: "created" },
  ]);
  expect(readFiles(join(data, "entries"), "latin1")).toEqual(before);

  await server.call("history", { entry_id: "Old VPN host", restore: true });
  expect((await server.call("recall", { entry_id: "Old VPN host" })).content).toBe("It was vpn1.internal.");
  await server.call("history", { entry_id: "Pooler set-up", restore: true });
  expect((await server.call("recall", { entry_id: port.id })).stale).toBeUndefined();
});

test("doctor --fix gives a folder of the first format the copies that it lacks", async () => {
  const data = tempFolder();
  cpSync(join(ROOT, "tests/fixtures/store-v1"), data, { recursive: true });
  const server = await openAgent(["--data-path", data, ...NO_MODEL]);
  expect((await server.call("doctor", { fix: true })).fixed.missing_from_history).toBe(5);
  const { id: entry_id, path, content } = await server.call("recall", { entry_id: "Connection pooler" });
  rmSync(join(data, "entries", path));
  await server.call("history", { entry_id, restore: true });
  expect((await server.call("recall", { entry_id })).content).toBe(content);
});

test("a folder of the second format opens, with its vault's history and its retired ids", async () => {
  const data = tempFolder();
  cpSync(join(ROOT, "tests/fixtures/store-v2"), data, { recursive: true });
  const server = await openAgent(["--data-path", data, "--entries-path", join(data, "vault"), ...NO_MODEL]);
  const [first, second] = ["ebf88dca-5b8f-51cc-abec-88a80f081064", "9135c90e-dbe8-505c-a254-8f69fd30f5db"];
  for (const entry_id of [first, "Pool size"]) await server.call("history", { entry_id, restore: true });
  const contentOf = async (entry_id) => (await server.call("recall", { entry_id })).content;
  expect(await Promise.all([first, second, "Pool size"].map(contentOf))).toEqual([
    "The first draft.",
    "The second draft.",
    "Twenty.",
  ]);
});

test("a folder of the third format opens, and its anchors are still understood", async () => {
  const shop = project();
  cpSync(join(ROOT, "tests/fixtures/store-v3"), shop.data, { recursive: true });
  const stored = shop.stored();
  expect(await shop.marks()).toEqual({});
  shop.replace("src/net/retry.ts", "2 **", "3 **");
  shop.git("rm", "-q", "config/db.yml");
  expect(await shop.marks()).toEqual({ Backoff: "gone db.yml, changed retryDelay" });
  expect(shop.stored()).toEqual(stored);
});

test("a checkout's folder of the third format opens, with its cues, settled pairs and dismissals", async () => {
  const shop = project({ "AGENTS.md": "Waiting is done by `src/net/sleep.ts`.\n" });
  shop.git("rm", "-q", "src/net/sleep.ts");
  shop.commit();
  cpSync(join(ROOT, "tests/fixtures/checkout-v3"), join(shop.root, ".inkwell"), { recursive: true });
  const { results } = await shop.json("search", "exhausted");
  expect(results.map(({ title, newer }) => [title, newer])).toEqual([["Staging pool size", undefined]]);
  expect(await shop.json("check")).toMatchObject({ checked: 3, stale: [] });
});

test("a checkout's folder of the fourth format opens, with its confirmations", async () => {
  const shop = project();
  shop.replace("src/net/retry.ts", "30000", "20000");
  shop.commit();
  cpSync(join(ROOT, "tests/fixtures/checkout-v4"), join(shop.root, ".inkwell"), { recursive: true });
  expect(await shop.json("check")).toMatchObject({ checked: 1, stale: [], code_changed: [] });
  rmSync(join(shop.root, ".inkwell/confirmed"), { recursive: true });
  expect(await shop.marks()).toEqual({ "retryDelay is capped": "changed retryDelay" });
});

test("a checkout's folder of the seventh format opens, with its evidence", async () => {
  const shop = project();
  shop.replace("src/net/retry.ts", "429", "TOO_MANY");
  shop.commit();
  cpSync(join(ROOT, "tests/fixtures/checkout-v7"), join(shop.root, ".inkwell"), { recursive: true });
  expect(await shop.json("recall", "Waiting stops growing")).toMatchObject({
    verified: true,
    evidence: [{ state: "holds" }, { quote: "Math.random", absent: true, state: "holds" }],
  });
  expect((await shop.json("recall", "Limits throw")).evidence).toMatchObject([{ state: "excused" }]);
  expect(await shop.marks()).toEqual({});
});

test("a rule that was stored with its pin, commands and files still acts", async () => {
  const shop = project();
  cpSync(join(ROOT, "tests/fixtures/checkout-v8"), join(shop.root, ".inkwell"), { recursive: true });
  await shop.json("trust");
  expect((await shop.json("rules")).rules).toMatchObject([
    {
      title: "Use pnpm here",
      pinned: true,
      commands: ["npm install*", "npm i*"],
      applies_to: ["**/package.json"],
    },
  ]);
});

test("a folder of the Python server works as it is", async () => {
  const [hub, old, current] = [1, 2, 3].map((n) => `0000000${n}-9d0e-4b7a-8c21-5e4f7a9b0c13`);
  const data = tempFolder();
  const fact = (id, link, body) =>
    `---\nid: ${id}\ntitle: 'Port: staging'\ntags:\n- db\n- staging\ntype: decision\npart_of:\n- ${hub}\n${link}\n---\n\n${body}\n`;
  const files = {
    [`${hub}.md`]: `---\nid: ${hub}\ntitle: "Caf\\xE9 billing, a title so long that PyYAML\\\n  \\ folds it"\ntags: []\ntype: hub\nresource: /srv/billing\n---\n\nInvoices.\n`,
    [`${old}.md`]: fact(
      old,
      `valid_at: '2025-01-10T08:00:00.123456+00:00'\nsuperseded_by: ${current}`,
      "It is 5432.",
    ),
    [`${current}.md`]: fact(
      current,
      `valid_at: '2026-01-10T08:00:00+00:00'\nsupersedes: ${old}`,
      `It is 5433 in [billing](kb://${hub}#runs-on).`,
    ),
  };
  writeFiles(join(data, "entries"), files);
  writeFiles(data, { "index/inkwell.db": "" });
  const stale = new DatabaseSync(join(data, "index/inkwell.db"));
  stale.exec(
    "CREATE TABLE entries (id, title); INSERT INTO entries VALUES ('gone', 'Port that was deleted')",
  );
  stale.close();
  const server = await openAgent([
    "--data-path",
    data,
    "--file-names",
    "uuid",

    ...NO_MODEL,
  ]);
  const found = async (more) =>
    (await server.call("search", { query: "port", ...more })).results.map(({ id }) => id);

  expect([await found(), await found({ as_of: "2025-06-01" })]).toEqual([[current], [old]]);
  expect(await server.call("recall", { entry_id: current })).toMatchObject({
    title: "Port: staging",
    part_of: [hub],
    supersedes: old,
    relations: {
      out: [{ id: hub, type: "runs-on", title: "Café billing, a title so long that PyYAML folds it" }],
    },
  });
  expect(readFiles(join(data, "entries"))).toEqual(files);

  await server.call("remember", { entry_id: current, tags: ["db", "prod"] });
  const changed = readFileSync(join(data, "entries", `${current}.md`), "utf8");
  expect(changed.replace(/^updated: .*\n|^checked:\n .*\n/gm, "")).toBe(
    files[`${current}.md`].replace("- staging", "- prod"),
  );
  const { id } = await server.note("New", "Text.");
  expect(readFiles(join(data, "entries"))[`${id}.md`]).toContain("Text.");
});

import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { layoutOf } from "../../src/store/layout.ts";
import { addOwnFiles, ownFileTest } from "../../src/store/own-files.ts";
import { checkoutAt, project } from "../support/checkouts.js";
import { BINARY, NO_MODEL, tempFolder } from "../support/inkwell.js";

test.each([
  ["a data path", ["memory"], ["memory/state/x", "memory/schema.json"], ["memory.ts", "src/memory/a.ts"]],
  ["a data path at the top", ["."], ["state/x", "index/x", "history/x", "entries/a.md"], ["src/a.ts"]],
  ["a data path through a link", ["link"], ["real/state/x"], ["src/a.ts"]],
  ["a vault that holds code", ["data", "."], ["notes/a.md"], ["src/a.ts"]],
  ["a query log", ["data", undefined, "queries"], ["queries"], ["queries.ts"]],
])("the store's own files, with %s", (_, paths, own, others) => {
  const root = tempFolder();
  mkdirSync(join(root, "real"));
  symlinkSync("real", join(root, "link"));
  const [data, entries, log] = paths.map((path) => path && join(root, path));
  const remove = addOwnFiles(layoutOf(data, entries), log);
  const isOwn = ownFileTest(root);
  expect([...own, ...others].filter((path) => isOwn(join(root, path)))).toEqual(own);
  remove();
  expect(own.map((path) => join(root, path)).filter(ownFileTest(root))).toEqual([]);
});

test.skipIf(process.platform !== "linux")(
  "a write and a resource leave the server's SQLite locks in place",
  async () => {
    const { root } = project();
    const agent = await checkoutAt(root, ["--data-path", "memory", ...NO_MODEL]).agent({ command: [BINARY] });
    await agent.note("Lunch", "It is at noon.");
    const state = join(root, "memory/state");
    const shared = readdirSync(state).find((name) => name.endsWith("-shm"));
    const lock = new RegExp(`POSIX .* ${agent.pid} \\w+:\\w+:${statSync(join(state, shared)).ino} `);
    symlinkSync(join(state, shared), join(root, "link"));
    await agent.note("Delay", `retryDelay is in no way like memory/state/${shared}.`);
    for (const resource of [`memory/state/${shared}`, "link"]) {
      await agent.note(resource, "It is SQLite's.", { resource, force: true });
      await agent.settled("recall", { entry_id: resource });
    }
    expect(readFileSync("/proc/locks", "utf8")).toMatch(lock);
  },
);

test("a copy in the cache or the store does not keep a removed name alive", async () => {
  const { root } = project();
  const args = ["--data-path", "memory", "--query-log", "queries", ...NO_MODEL];
  const shop = checkoutAt(root, args, undefined, { XDG_CACHE_HOME: join(root, "cache") });
  shop.write({ "src/jitter.ts": "export function addJitter() {}\n" });
  await shop.note("Jitter", "addJitter halves it.");
  await shop.json("search", "addJitter");
  shop.commit();
  shop.write({ "src/jitter.ts": "export {};\n" });
  expect(await shop.marks()).toEqual({ Jitter: "gone addJitter" });
});

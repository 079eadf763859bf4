import { expect, test } from "bun:test";
import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  BINARY,
  DENO,
  eventually,
  NO_MODEL,
  openAgent,
  openStore,
  readFiles,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";

// Shorter than the scan that a server falls back on, so that only its watcher can pass.
const PATIENCE = 15_000;

function shows(server, titles) {
  return eventually(async () => {
    const { results } = await server.call("search", { query: "walrus", mode: "keyword", limit: 100 });
    expect(results.map(({ title }) => title).sort()).toEqual(titles);
  }, PATIENCE);
}

test.each([
  ["Bun", [BINARY]],
  ["Deno", DENO],
])("hand edits, moves and deletions show under %s", async (_, command) => {
  const store = await openStore({ command, files: { "a.md": "A walrus." } });
  const at = (path) => join(store.entries, path);
  await shows(store, ["a"]);
  writeFiles(store.entries, { "deep/er/b.md": "A walrus." });
  await shows(store, ["a", "b"]);
  writeFileSync(at("deep/er/.b.swp"), "# B\nA walrus.");
  renameSync(at("deep/er/.b.swp"), at("deep/er/b.md"));
  await shows(store, ["B", "a"]);
  renameSync(at("deep"), at("moved"));
  writeFileSync(at("moved/er/b.md"), "# C\nA walrus.");
  await shows(store, ["C", "a"]);
  writeFileSync(at("moved/er/b.md"), "# D\nA walrus.");
  await shows(store, ["D", "a"]);
  rmSync(at("moved"), { recursive: true });
  writeFiles(store.entries, { "moved/er/e.md": "A walrus." });
  await shows(store, ["a", "e"]);
  writeFileSync(at("moved/er/e.md"), "A seal.");
  await shows(store, ["a"]);
  rmSync(store.entries, { recursive: true });
  await shows(store, []);
  const burst = Array.from({ length: 90 }, (_, i) => `n${i}`).sort();
  writeFiles(store.entries, Object.fromEntries(burst.map((name) => [`${name}.md`, "A walrus."])));
  await shows(store, burst);
  await store.call("edit", { entry_id: "n1", action: "append", content: "More." });
  expect(readFileSync(at("n1.md"), "utf8")).toEndWith("A walrus.\n\nMore.");
});

test("a folder that becomes a symlink, and a vault whose link is pointed elsewhere, are followed", async () => {
  const home = tempFolder();
  writeFiles(home, { "one/sub/a.md": "A walrus.", "one/b.md": "A walrus.", "two/c.md": "A walrus." });
  symlinkSync("one", join(home, "vault"));
  const store = await openStore({ flags: ["--entries-path", join(home, "vault")] });
  await shows(store, ["a", "b"]);
  renameSync(join(home, "one/sub"), join(home, "out"));
  symlinkSync("../out", join(home, "one/sub"));
  await shows(store, ["b"]);
  rmSync(join(home, "vault"));
  symlinkSync("two", join(home, "vault"));
  await shows(store, ["c"]);
});

test("a data path inside the vault does not turn history into entries", async () => {
  const vault = tempFolder();
  writeFiles(vault, { "a.md": "A walrus." });
  const server = await openAgent([
    "--entries-path",
    vault,
    "--data-path",
    join(vault, "inkwell"),
    ...NO_MODEL,
  ]);
  await server.call("edit", { entry_id: "a", action: "append", content: "More." });
  expect((await server.call("doctor")).entries_scanned).toBe(1);
});

test("a write builds on a hand edit that the watcher has not reported yet", async () => {
  const store = await openStore({ files: { "a.md": "One.\n" } });
  const { version } = await store.call("recall", { entry_id: "a" });
  writeFiles(store.entries, { "a.md": "Two.\n" });
  const append = { entry_id: "a", action: "append", content: "More." };
  expect((await store.refusal("edit", { ...append, expected_version: version })).code).toBe(
    "version_conflict",
  );
  writeFiles(store.entries, { "a.md": "Six.\n" });
  await store.call("edit", append);
  expect(readFiles(store.entries)["a.md"]).toEndWith("Six.\n\nMore.\n");
});

test("a hit says that its file is damaged, and only a real reason deprecates an entry", async () => {
  const files = {
    "merge.md": "Zebra.\n\n<<<<<<< HEAD\nPort 1.\n=======\nPort 2.\n>>>>>>> other\n",
    "broken.md": "---\ntags: [a\n---\nZebra.\n",
    "off.md": "---\ndeprecated: off\n---\nZebra.\n",
    "retired.md": "---\ndeprecated: Replaced: see the new one\n---\nZebra.\n",
  };
  const store = await openStore({ files });
  const { results } = await store.call("search", { query: "zebra", limit: 10 });
  expect(Object.fromEntries(results.map(({ title, warning = "none" }) => [title, warning]))).toEqual({
    merge: expect.stringContaining("unfinished git merge"),
    broken: expect.stringContaining("Line "),
    off: "none",
  });
  expect((await store.call("recall", { entry_id: "merge" })).warning).toContain("unfinished git merge");
});

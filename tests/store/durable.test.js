import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCacheFile, writeCacheFile } from "../../src/base/cache-file.ts";
import { readSettings } from "../../src/settings/settings.ts";
import { openStore as openInProcess } from "../../src/wiring/store.ts";
import {
  afterTest,
  BINARY,
  IS_WINDOWS,
  NO_MODEL,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";

const canTrace = spawnSync("strace", ["true"]).status === 0;
if (!canTrace) console.warn("Skipping the tests that need strace.");

test.skipIf(!canTrace)("the old bytes, the new, and their copy are synced before the answer", async () => {
  const [data, trace] = [tempFolder(), join(tempFolder(), "trace")];
  writeFiles(data, { "entries/a.md": "Old." });
  const command = ["strace", "-fy", "-o", trace, "-e", "trace=/^(fsync|rename.*|writev?|send.*)$", BINARY];
  await run(
    ["remember", "--entry-id", "a", "--content", "New.", "--json", "--data-path", data, ...NO_MODEL],
    { command },
  );
  const steps = {
    "sync file": /fsync\(.*\.tmp>/,
    "save a copy": /rename.*\/history\//,
    "sync history": /fsync\(.*\/history\/[\w-]+>/,
    replace: /rename.*\/entries\/a\.md/,
    "sync entries": /fsync\(.*\/entries>/,
    answer: /(?:writev?|send\w*)\((?!.*changes\.jsonl).*"\{\\"id\\"/,
  };
  const seen = readFileSync(trace, "utf8")
    .split("\n")
    .flatMap((line) => Object.keys(steps).filter((name) => steps[name].test(line)));
  expect(seen).toEqual([
    "sync file",
    "save a copy",
    "sync history",
    "sync file",
    "replace",
    "sync entries",
    "sync file",
    "save a copy",
    "sync history",
    "answer",
  ]);
});

/** Runs a command whose first `times` renames and deletions of the entry fail, as when a scanner holds it. */
async function whileHeld(times, args) {
  const data = tempFolder();
  writeFiles(data, { "entries/a.md": "Old." });
  // The first process to see a data path records it, with a rename of its own.
  await run(["list", "--data-path", data, ...NO_MODEL]);
  // strace can pick a deletion by its path, but a rename only by its turn: the first is the copy in history.
  const faults =
    args[0] === "forget"
      ? ["-P", join(data, "entries/a.md"), "-e", `inject=/^unlink:error=EBUSY:when=1..${times}`]
      : ["-e", `inject=/^rename:error=EBUSY:when=2..${times + 1}`];
  const command = ["strace", "-f", "-e", "trace=/^(rename|unlink)", ...faults, BINARY];
  const { stdout, stderr } = await run([...args, "--json", "--data-path", data, ...NO_MODEL], { command });
  const refusals = stderr.match(/entries\/a\.md.*INJECTED/g)?.length;
  return { ...JSON.parse(stdout), refusals, text: readFiles(data)["entries/a.md"] };
}

test.skipIf(!canTrace)(
  "a file that is held for a moment is changed, and one that stays held is intact",
  async () => {
    const [update, forget] = [
      ["remember", "--entry-id", "a", "--content", "New."],
      ["forget", "a"],
    ];
    const [updated, forgotten, ...refused] = await Promise.all([
      whileHeld(3, update),
      whileHeld(3, forget),
      whileHeld(99, update),
      whileHeld(99, forget),
    ]);
    expect(updated).toMatchObject({ refusals: 3, action: "updated", text: expect.stringContaining("New.") });
    expect(forgotten).toMatchObject({ refusals: 3, success: true, text: undefined });
    for (const result of refused)
      expect(result).toMatchObject({ error: expect.stringContaining("has the file open"), text: "Old." });
  },
);

test.each([
  ["an editor saves the file", (data) => writeFiles(data, { "entries/a.md": "Saved." }), "Saved. More."],
  ...(IS_WINDOWS
    ? []
    : [["the lock is deleted", (data) => rmSync(join(data, "state"), { recursive: true }), "Old. More."]]),
])("a write starts over when %s under it", async (_, disturb, wanted) => {
  const data = tempFolder();
  writeFiles(data, { "entries/a.md": "Old." });
  const settings = readSettings(new Map(), { INKWELL_DATA_PATH: data, INKWELL_EMBEDDING_PROVIDER: "none" });
  const { knowledge, close } = await openInProcess(settings, { longLived: false });
  afterTest(close);
  let runs = 0;
  await knowledge.write(async (transaction) => {
    const entry = knowledge.catalog.byKey.get("a.md");
    const writing = transaction.change(
      entry,
      { fields: {}, body: `${entry.body} More.` },
      { action: "updated" },
    );
    if (runs++ === 0) disturb(data);
    await writing;
  });
  expect(runs).toBe(2);
  expect(readFiles(data)["entries/a.md"]).toEndWith(`\n${wanted}`);
  expect(Object.keys(readFiles(join(data, "history")))).toHaveLength(3);
});

test("a cache file that is cut anywhere, or of another format, is not used", () => {
  const folder = tempFolder();
  const path = join(folder, "cache.bin");
  writeFiles(folder, { "cache.bin.crashed.tmp": "" });
  writeCacheFile(path, "format 1", ["8 bytes.", ""]);
  expect(readdirSync(folder)).toEqual(["cache.bin"]);
  expect(readCacheFile(path, "format 1").map(String)).toEqual(["8 bytes.", ""]);
  expect(readCacheFile(path, "format 2")).toBeUndefined();
  const whole = readFileSync(path);
  for (let length = 0; length <= whole.lastIndexOf("2"); length++) {
    writeFileSync(path, whole.subarray(0, length));
    expect(readCacheFile(path, "format 1")).toBeUndefined();
  }
});

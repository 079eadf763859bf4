import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { killRounds, manyWriters } from "../harness/stress.ts";
import { folderOnSecondDisk, hasSecondDisk } from "../support/disks.js";
import {
  BINARY,
  connect,
  DENO,
  IS_WINDOWS,
  NO_MODEL,
  openStore,
  readFiles,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

test("8 processes make 40 mixed writes each, and every one is there once", async () => {
  expect(await manyWriters({ data: tempFolder() }, { processes: 8, writes: 40, seed: 1 })).toBe(320);
});

test("60 rounds of kill -9 lose no acknowledged write, and tear nothing", async () => {
  const tallies = await Promise.all(
    [1, 2].map((seed) => killRounds({ data: tempFolder() }, { rounds: 30, seed })),
  );
  for (const { acknowledged, landed, dropped } of tallies) {
    expect(acknowledged).toBeGreaterThanOrEqual(30);
    expect(landed + dropped).toBeGreaterThan(0);
  }
});

test.skipIf(!hasSecondDisk)("kill -9 leaves nothing in a vault on another file system", async () => {
  const folder = { data: tempFolder(), entries: folderOnSecondDisk() };
  expect((await killRounds(folder, { rounds: 15, seed: 3 })).acknowledged).toBeGreaterThanOrEqual(15);
});

test.skipIf(IS_WINDOWS)(
  "deleting state/ and index/ again and again under 4 writers loses nothing",
  async () => {
    const data = tempFolder();
    let [rounds, deletions] = [0, 0];
    const meanwhile = async () => {
      // A write gives up after losing the lock four times, so on a slow machine it needs a longer pause now and then.
      await Bun.sleep(rounds++ % 3 === 2 ? 1500 : 100);
      try {
        for (const name of ["state", "index"]) rmSync(join(data, name), { recursive: true, force: true });
        deletions++;
      } catch (error) {
        if (error.code !== "ENOTEMPTY") throw error;
      }
    };
    await manyWriters({ data }, { processes: 4, writes: 50, seed: 2, meanwhile });
    expect(deletions).toBeGreaterThan(0);
  },
);

test("30 parallel calls with one title, over 3 processes, make one entry", async () => {
  const store = await openStore({ command: [BINARY] });
  const servers = [store, await connect(store.args), await connect(store.args)];
  const results = await Promise.all(
    Array.from({ length: 30 }, (_, i) => servers[i % 3].note("Deploy day", `Deploys go out on day ${i}.`)),
  );
  expect(results.filter(({ action }) => action === "created")).toHaveLength(1);
  expect(new Set(results.map(({ id }) => id)).size).toBe(1);
  expect(readdirSync(store.entries)).toHaveLength(1);
  expect((await store.call("history", { entry_id: "Deploy day" })).versions).toHaveLength(30);
});

test("servers with different data paths on one vault, under Bun and Deno, lose no append", async () => {
  const vault = tempFolder();
  writeFiles(vault, { "Journal.md": "Start." });
  const servers = await Promise.all(
    [[BINARY], [BINARY], DENO].map((command) =>
      connect(["--data-path", tempFolder(), "--entries-path", vault, ...NO_MODEL], { command }),
    ),
  );
  const lines = servers.map((_, n) => Array.from({ length: 100 }, (_, i) => `Line ${n}-${i}.`));
  await Promise.all(
    servers.map(async (server, n) => {
      for (const content of lines[n])
        await server.call("edit", { entry_id: "Journal", action: "append", content });
    }),
  );
  const { content } = await servers[0].call("recall", { entry_id: "Journal" });
  expect(content.split("\n\n").sort()).toEqual(["Start.", ...lines.flat()].sort());
  expect(Object.keys(readFiles(vault))).toEqual(["Journal.md"]);
});

const [A, B, C, D] = [1, 2, 3, 4].map((n) => `0000000${n}-0000-4000-8000-000000000000`);

test.each([
  // Forgetting B was cut short after A was pointed at C.
  ["the first", { [A]: { superseded_by: C }, [B]: { supersedes: A }, [C]: { supersedes: B } }, [A], C],
  [
    "the second and the last",
    {
      [D]: { superseded_by: A },
      [A]: { supersedes: D, superseded_by: C },
      [B]: { supersedes: A, superseded_by: C },
      [C]: { supersedes: B },
    },
    [A, C],
    B,
  ],
])(
  "after a crash in forget, forgetting %s of the chain leaves one current entry",
  async (_, links, forgotten, head) => {
    const files = Object.entries(links).map(([id, fields]) => [
      `${id}.md`,
      entryFile({ id, title: id, ...fields }, "Text."),
    ]);
    const { call } = await openStore({ files: Object.fromEntries(files) });
    for (const entry_id of forgotten) await call("forget", { entry_id });
    expect((await call("list")).entries.map(({ id }) => id)).toEqual([head]);
  },
);

import { expect, test } from "bun:test";
import { readdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterMounting, canMount } from "../support/disks.js";
import {
  connect,
  IS_WINDOWS,
  NO_MODEL,
  openAgent,
  openStore,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";

async function backup(args, dest = join(tempFolder(), "backup"), options = {}) {
  const { stdout } = await run(["backup", ...args, "--dest", dest, "--json"], options);
  return JSON.parse(stdout);
}

test("a backup of a vault is a data path with its entries, attachments, dates, history and schema", async () => {
  const [vault, data] = [tempFolder(), tempFolder()];
  writeFiles(vault, { "sub/old.md": "Old.", "photo.png": "png", ".git/HEAD": "ref" });
  utimesSync(join(vault, "sub/old.md"), 1e9, 1e9);
  symlinkSync(data, join(vault, "link"), "junction");
  writeFiles(data, { "schema.json": '{"version": 1, "types": {"note": {}, "recipe": {}}}' });
  const args = ["--data-path", data, "--entries-path", vault, ...NO_MODEL];
  const server = await connect(args);
  const { id } = await server.note("Gone", "Forgotten since.");
  await server.call("forget", { entry_id: id });

  const { dest, ...result } = await backup(args);
  expect(result).toMatchObject({ files: 6, skipped: [join(vault, "link")] });
  expect(readdirSync(dest).sort()).toEqual(["entries", "history", "schema.json"]);
  expect(readFiles(join(dest, "entries"))).toEqual({ "photo.png": "png", "sub/old.md": "Old." });
  const restored = await openAgent(["--data-path", dest, ...NO_MODEL]);
  expect(await restored.call("list")).toEqual(await server.call("list"));
  await restored.call("history", { entry_id: id, restore: true });
  await restored.call("remember", { entry_id: "Gone", entry_type: "recipe" });
});

test("a backup taken while another process writes is the store at one moment", async () => {
  const filler = Array.from({ length: 200 }, (_, i) => [`filler-${i}.md`, "Filler."]);
  const store = await openStore({ files: Object.fromEntries(filler) });
  const tags = ["fact"];
  let { id } = await store.note("Fact", "0", { tags });
  let acknowledged = 0;
  let writing = true;
  const writer = (async () => {
    while (writing) {
      const old = id;
      ({ id } = await store.call("remember", {
        entry_id: old,
        content: `${acknowledged + 1}`,
        supersede: true,
      }));
      acknowledged++;
      await store.call("forget", { entry_id: old });
    }
  })();
  try {
    for (let round = 0; round < 3; round++) {
      const before = acknowledged;
      const restored = await openAgent(["--data-path", (await backup(store.args)).dest, ...NO_MODEL]);
      const current = await restored.call("recall", { entry_id: "Fact" });
      const count = Number(current.content);
      expect(count).toBeGreaterThanOrEqual(before);
      const { versions } = await restored.call("history", { limit: 5000 });
      const logged = (action) => versions.filter((row) => row.action === action).length;
      const { total } = await restored.call("list", { tags, include_superseded: true });
      expect([logged("created"), logged("superseded"), logged("deleted")]).toEqual([
        count + 1,
        count,
        count + 1 - total,
      ]);
    }
  } finally {
    writing = false;
    await writer;
  }
});

test("a backup holds every team and admin.db, with what is only in its write-ahead log", async () => {
  const data = tempFolder();
  writeFiles(data, {
    "teams/red/entries/a.md": "Red.",
    "teams/red/index/x": "",
    "teams/blue/entries/b.md": "Blue.",
  });
  const admin = new DatabaseSync(join(data, "admin.db"));
  admin.exec("PRAGMA journal_mode = WAL; CREATE TABLE teams (name); INSERT INTO teams VALUES ('red')");
  const { dest, teams } = await backup(["--data-path", data]);
  admin.close();
  expect(teams).toEqual(["blue", "red"]);
  expect(readFiles(join(dest, "teams"))).toEqual({
    "blue/entries/b.md": "Blue.",
    "red/entries/a.md": "Red.",
  });
  const copy = new DatabaseSync(join(dest, "admin.db"));
  expect(copy.prepare("SELECT name FROM teams").get().name).toBe("red");
  copy.close();
  if (!IS_WINDOWS) expect(statSync(dest).mode & 0o777).toBe(0o700);
});

test("a backup holds and serves the entries of shared repositories, pushed or not", async () => {
  const [data, home] = [tempFolder(), tempFolder()];
  writeFiles(home, { "team/.git/HEAD": "", "team/entries/a.md": "Named." });
  writeFiles(data, { "repos/cloned-1234/entries/b.md": "Cloned." });
  const { dest } = await backup(["--data-path", data, "--sync-repo", join(home, "team")]);
  expect(readFiles(dest)).toEqual({
    "shared/team/entries/a.md": "Named.",
    "shared/cloned-1234/entries/b.md": "Cloned.",
  });
  for (const copy of [dest, (await backup(["--data-path", dest])).dest]) {
    const restored = await openAgent(["--data-path", copy, ...NO_MODEL]);
    expect((await restored.call("list")).entries.map(({ title }) => title)).toEqual(["a", "b"]);
  }
});

test("a destination that is in use or inside the store, and a source that is absent, are refused", async () => {
  const [data, used] = [tempFolder(), tempFolder()];
  writeFiles(data, { "entries/a.md": "A." });
  writeFiles(used, { "keep.txt": "Mine." });
  for (const dest of [used, join(used, "keep.txt"), join(data, "entries/copy"), data])
    expect((await backup(["--data-path", data], dest)).code).toBe("invalid");
  expect((await backup(["--data-path", join(data, "typo")])).error).toContain("nothing to back up");
  expect((await run(["backup", "--data-path", data])).stderr).toContain("--dest");
  expect([readFiles(data), readFiles(used)]).toEqual([{ "entries/a.md": "A." }, { "keep.txt": "Mine." }]);
});

test.skipIf(!canMount)("a backup that runs out of space says so", async () => {
  const [data, disk] = [tempFolder(), tempFolder()];
  writeFiles(data, { "entries/a.md": "word ".repeat(100_000) });
  const command = afterMounting('mount -t tmpfs -o size=64k tmpfs "$0"', disk);
  expect(await backup(["--data-path", data], join(disk, "copy"), { command })).toMatchObject({
    code: "io",
    error: expect.stringContaining("disk is full"),
  });
});

test("a backup hides what the vault's tools hide, and names a vault that it left out", async () => {
  const [vault, data] = [tempFolder(), tempFolder()];
  writeFiles(vault, {
    "a.md": "A.",
    "Templates/b.md": "B.",
    "sub/old/c.md": "C.",
    ".obsidian/templates.json": '{"folder": "Templates"}',
    ".obsidian/workspace.json": "{}",
    "sub/.vscode/settings.json": '{"foam.files.exclude": ["old/**"]}',
  });
  const args = ["--data-path", data, "--entries-path", vault, ...NO_MODEL];
  const server = await connect(args);
  await server.note("Port", "It is 5433.");
  const { dest } = await backup(args);
  const listed = await (await openAgent(["--data-path", dest, ...NO_MODEL])).call("list");
  expect([listed.total, listed]).toEqual([2, await server.call("list")]);
  expect(readdirSync(join(dest, "entries/.obsidian"))).toEqual(["templates.json"]);
  expect((await backup(["--data-path", data])).other_vaults).toEqual([vault]);
  await server.close();
  for (const name of readdirSync(vault)) rmSync(join(vault, name), { recursive: true });
  expect((await run(["list", "--data-path", dest, "--entries-path", vault])).stderr).toContain(
    "copy them back",
  );
});

import { expect, test } from "bun:test";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { layoutOf } from "../../src/store/layout.ts";
import { LocalLedger } from "../../src/store/ledger-choice.ts";
import { afterMounting, canMount } from "../support/disks.js";
import {
  afterTest,
  connect,
  IS_WINDOWS,
  NO_MODEL,
  openStore,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { hasGit, makeRemote, member } from "../support/team.js";

const NOTE = { title: "Port", content: "It is 5433.", entry_type: "note" };

test.each([
  ["is missing", () => {}],
  ["has left an empty mount point", (vault) => mkdirSync(vault)],
])("a vault that %s takes no write, and works again when it is back", async (_, leave) => {
  const [data, drive] = [tempFolder(), tempFolder()];
  const vault = join(drive, "vault");
  writeFiles(vault, { "a.md": "A walrus." });
  const args = ["--data-path", data, "--entries-path", vault, ...NO_MODEL];
  const running = await connect(args);
  await running.call("list");
  renameSync(vault, join(drive, "unmounted"));
  leave(vault);

  for (const server of [running, await connect(args)]) {
    expect(await server.refusal("remember", NOTE)).toMatchObject({
      code: "io",
      error: expect.stringContaining("is away"),
    });
    expect((await server.call("doctor")).checks.folder_away.ids).toEqual([vault]);
    expect((await server.call("search", { query: "walrus" })).warning).toContain("is away");
    expect((await server.refusal("recall", { entry_id: "a" })).code).toBe("io");
  }
  for (const command of [["export"], ["backup", "--dest", join(tempFolder(), "copy")]])
    expect((await run([...command, ...args])).stderr).toContain("is away");
  expect(readFiles(vault)).toEqual({});

  rmSync(vault, { recursive: true, force: true });
  renameSync(join(drive, "unmounted"), vault);
  await running.call("remember", NOTE);
  expect((await running.call("list")).total).toBe(2);
});

test.skipIf(!canMount)("a drive that is really unmounted is noticed", async () => {
  const [data, drive] = [tempFolder(), tempFolder()];
  const args = [
    "remember",
    "Port",
    "Text.",
    "--entry-type",
    "note",
    "--data-path",
    data,
    "--entries-path",
    drive,
  ];
  const command = afterMounting('mount -t tmpfs tmpfs "$0"', drive);
  expect((await run([...args, ...NO_MODEL], { command })).status).toBe(0);
  expect(JSON.parse((await run([...args, ...NO_MODEL, "--json"])).stdout).code).toBe("io");
  expect(readdirSync(drive)).toEqual([]);
});

test.skipIf(IS_WINDOWS)(
  "an entries/ that links to a drive, and a data path on one, are not made again",
  async () => {
    const [drive, data] = [tempFolder(), tempFolder()];
    writeFiles(drive, { "vault/a.md": "A walrus.", "data/entries/b.md": "A seal." });
    symlinkSync(join(drive, "vault"), join(data, "entries"));
    for (const [path, name] of [
      [data, "vault"],
      [join(drive, "data"), "data"],
    ]) {
      const server = await connect(["--data-path", path, ...NO_MODEL]);
      await server.call("list");
      renameSync(join(drive, name), join(drive, `${name}-unmounted`));
      expect((await server.refusal("remember", NOTE)).error).toContain("is away");
      await server.close();
      expect(existsSync(join(drive, name))).toBe(false);
    }
  },
);

test("a vault that was emptied, and an entries/ that was deleted, are not away", async () => {
  const vault = tempFolder();
  writeFiles(vault, { "a.md": "A walrus." });
  const [own, served] = [await openStore(), await openStore({ flags: ["--entries-path", vault] })];
  await own.note("First", "One.");
  await served.call("list");
  rmSync(own.entries, { recursive: true });
  rmSync(join(vault, "a.md"));
  for (const store of [own, served]) expect((await store.call("remember", NOTE)).action).toBe("created");
});

test.each([
  ["is missing", () => {}],
  ["has left an empty mount point", (data) => mkdirSync(join(data, "lost+found"), { recursive: true })],
  [
    "has left what a process makes that finds no store",
    (data) => mkdirSync(join(data, "state"), { recursive: true }),
  ],
])("a data path that %s is not taken for a new one, until the user says so", async (_, leave) => {
  const drive = tempFolder();
  const data = join(drive, "mnt/data");
  const args = ["--data-path", data, ...NO_MODEL];
  const remember = () => run(["remember", "Port", "It is 5433.", "--entry-type", "note", ...args]);
  await remember();
  const running = await connect(args);
  await running.call("list");
  renameSync(join(drive, "mnt"), join(drive, "unmounted"));
  leave(data);
  const { stderr } = await remember();
  expect(stderr).toContain("is away");
  expect((await running.refusal("remember", NOTE)).error).toContain("is away");
  expect(readFiles(join(drive, "mnt"))).toEqual({});
  mkdirSync(/mkdir -p "(.*)"/.exec(stderr)[1], { recursive: true });
  expect((await remember()).status).toBe(0);
});

test.each([
  ["reading the feed", (ledger) => ledger.changesSince(undefined)],
  ["recording usage", (ledger) => ledger.recordUsage([])],
  ["taking a lease", (ledger) => ledger.tryLease("embedding")],
  ["taking the lock", (ledger) => ledger.withLock(async () => {})],
])("%s in the background makes nothing in a data path that has gone", async (_, use) => {
  const drive = tempFolder();
  writeFiles(drive, { "mnt/data/entries/a.md": "A walrus." });
  const ledger = new LocalLedger(layoutOf(join(drive, "mnt/data")));
  afterTest(() => ledger.close());
  await ledger.announce("a.md");
  renameSync(join(drive, "mnt"), join(drive, "unmounted"));
  await expect(use(ledger)).rejects.toThrow("is away");
  expect(readdirSync(drive)).toEqual(["unmounted"]);
});

test.each([
  ["in the temporary folder starts afresh", true],
  ["elsewhere is away", false],
])("a deleted data path %s", async (_, isScratch) => {
  const top = mkdtempSync(join(isScratch ? tempFolder() : homedir(), "inkwell-test-"));
  afterTest(() => rmSync(top, { recursive: true, force: true }));
  const args = [
    "remember",
    "Port",
    "Text.",
    "--entry-type",
    "note",
    "--data-path",
    join(top, "data"),
    ...NO_MODEL,
  ];
  const env = { XDG_STATE_HOME: tempFolder() };
  await run(args, { env });
  rmSync(join(top, "data"), { recursive: true });
  expect((await run(args, { env })).stderr.includes("is away")).toBe(!isScratch);
});

test.skipIf(!hasGit)("a clone that is away is not cloned again", async () => {
  const [remote, drive] = [makeRemote(), tempFolder()];
  const [config, clone] = [join(tempFolder(), "sync.json"), join(drive, "clone")];
  writeFiles(config, {
    ".": JSON.stringify({ repos: [{ name: "team", path: clone, remote: remote.path }] }),
  });
  const ann = member("Ann", clone, { flags: ["--sync-config", config] });
  await ann.note("Pool size", "Twenty.");
  renameSync(clone, join(drive, "unmounted"));
  await expect(ann.note("Port", "It is 5433.", "--project", "")).rejects.toThrow("is away");
  await expect(ann.cli("sync")).rejects.toThrow("is away");
  expect((await ann.cli("list")).warning).toContain("is away");
  expect(existsSync(clone)).toBe(false);
  renameSync(join(drive, "unmounted"), clone);
  expect((await ann.cli("sync")).pushed).toBe(1);
});

test("a data path of teams that is away gets no new list of teams", async () => {
  const drive = tempFolder();
  const data = join(drive, "data");
  const addTeam = (name) => run(["add-team", name, "--data-path", data]);
  for (const name of ["red", "green"]) expect((await addTeam(name)).status).toBe(0);
  renameSync(data, join(drive, "unmounted"));
  expect((await addTeam("blue")).stderr).toContain("is away");
});

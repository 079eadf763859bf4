// The default backend, which starts as Orama and becomes `packed`.
import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { connect, NO_MODEL, openStore, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";

const notes = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`note-${i}.md`, `Item${i} ${"is on the shelf. ".repeat(25)}`]),
  );
const snapshots = (data) =>
  readdirSync(join(data, "index")).filter((name) => /^(orama|packed|search)\./.test(name));
const backendOf = async (store) => (await store.call("doctor")).stats.backend;
const titles = async (store, query, more) =>
  (await store.call("search", { query, ...more })).results.map(({ title }) => title);

test("a store that grows moves from Orama to packed while it runs, and loses nothing", async () => {
  const store = await openStore({ files: { "Cat.md": "The kitten sleeps on the sofa." }, model: true });
  const other = await connect(store.args);
  await store.call("rebuild");
  expect([await backendOf(store), await backendOf(other), snapshots(store.data)]).toEqual([
    "orama",
    "orama",
    ["orama.bin"],
  ]);

  writeFiles(store.entries, notes(1000));
  for (const server of [store, other]) {
    expect(await backendOf(server)).toBe("packed");
    expect(await titles(server, "item999", { mode: "keyword" })).toContain("note-999");
    expect((await titles(server, "feline napping", { mode: "semantic" }))[0]).toBe("Cat");
    await server.close();
  }
  expect(snapshots(store.data)).toEqual(["packed.bin"]);
  expect(await backendOf(await connect(store.args))).toBe("packed");
});

test.each([
  [5, false],
  [1000, true],
])("asking for orama on %d entries: a warning is %p", async (count, warns) => {
  const data = tempFolder();
  writeFiles(join(data, "entries"), notes(count));
  for (const _ of ["first index", "from the snapshot"]) {
    const { stdout, stderr } = await run([
      "search",
      "item3",
      "--backend",
      "orama",
      "--data-path",
      data,
      ...NO_MODEL,
    ]);
    expect([stdout.includes("note-3"), /large for --backend orama.*packed/.test(stderr)]).toEqual([
      true,
      warns,
    ]);
  }
});

test.each(["auto", "orama", "packed", "sqlite"])(
  "a purge under %s erases every snapshot",
  async (backend) => {
    const data = tempFolder();
    writeFiles(data, { "entries/Zqxtitl.md": "Zqxtext.", "entries/Kept.md": "A walrus." });
    const cli = (name, ...words) => run([...words, "--data-path", data, "--backend", name]);
    for (const name of ["orama", "packed"]) await cli(name, "rebuild");
    const holders = () =>
      Object.entries(readFiles(data, "latin1")).flatMap(([path, text]) => (/zqx/i.test(text) ? path : []));
    expect(holders()).toEqual(expect.arrayContaining(["index/orama.bin", "index/packed.bin"]));
    expect((await cli(backend, "forget", "Zqxtitl", "--purge")).status).toBe(0);
    expect(holders()).toEqual([]);
    for (const name of ["orama", "packed"])
      expect((await cli(name, "search", "walrus")).stdout).toContain("Kept");
  },
);

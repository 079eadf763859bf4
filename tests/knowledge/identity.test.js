import { expect, test } from "bun:test";
import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { NO_MODEL, openAgent, openStore, readFiles, tempFolder, writeFiles } from "../support/inkwell.js";

const recall = (server, entry_id) => server.call("recall", { entry_id });
const append = (server, entry_id, content) => server.call("edit", { entry_id, action: "append", content });
const serve = (data, vault) => openAgent(["--data-path", data, "--entries-path", vault, ...NO_MODEL]);

function move(folder, from, to) {
  mkdirSync(dirname(join(folder, to)), { recursive: true });
  renameSync(join(folder, from), join(folder, to));
}

test.each([
  ["forgotten", (store, id) => store.call("forget", { entry_id: id })],
  [
    "edited, renamed and forgotten",
    async (store, id) => {
      await append(store, id, "More.");
      move(store.entries, "Untitled.md", "Named.md");
      await store.call("forget", { entry_id: id });
    },
  ],
  [
    "seen to be deleted by hand",
    async (store) => {
      rmSync(join(store.entries, "Untitled.md"));
      await store.call("rebuild");
    },
  ],
  [
    "edited and deleted by hand",
    async (store, id) => {
      await append(store, id, "More.");
      rmSync(join(store.entries, "Untitled.md"));
    },
  ],
])("purging an Untitled.md that was %s spares the next one", async (_, remove) => {
  const store = await openStore({ files: { "Untitled.md": "First." } });
  const { id } = await recall(store, "Untitled");
  await remove(store, id);
  writeFiles(store.entries, { "Untitled.md": "Second." });
  await store.call("rebuild");
  await store.call("forget", { entry_id: id, purge: true });
  const second = await recall(store, "Untitled");
  expect([second.content, second.id === id]).toEqual(["Second.", false]);
  expect((await store.refusal("forget", { entry_id: id, purge: true })).code).toBe("not_found");
  expect(Object.values(readFiles(join(store.data, "history"))).join()).not.toContain("First.");
  expect((await recall(await openAgent(store.args), second.id)).content).toBe("Second.");
});

test("a forgotten file comes back beside the next one at its path", async () => {
  const store = await openStore({ files: { "Untitled.md": "First." } });
  const { id } = await store.call("forget", { entry_id: "Untitled" });
  writeFiles(store.entries, { "Untitled.md": "Second." });
  await store.call("rebuild");
  const second = await recall(store, "Untitled");
  await store.call("history", { entry_id: id, restore: true });
  expect((await recall(store, id)).content).toBe("First.");
  expect((await recall(store, second.id)).content).toBe("Second.");
});

test("two vaults on one data path keep their histories apart, through a move", async () => {
  const [data, home] = [tempFolder(), tempFolder()];
  writeFiles(home, { "a/README.md": "Of A.", "b/README.md": "Of B." });
  const [a, b] = [await serve(data, join(home, "a")), await serve(data, join(home, "b"))];
  for (const server of [a, b]) {
    await append(server, "README", "More.");
    await server.call("forget", { entry_id: "README" });
  }
  expect((await a.call("history")).versions).toHaveLength(2);
  await a.call("history", { entry_id: "README", restore: true });
  expect((await recall(a, "README")).content).toBe("Of A.\n\nMore.");
  await a.call("forget", { entry_id: "README", purge: true });
  expect(Object.values(readFiles(join(data, "history"))).join()).not.toContain("Of A.");

  await b.close();
  move(home, "b", "moved");
  const moved = await serve(data, join(home, "moved"));
  await moved.call("history", { entry_id: "README", restore: true });
  expect((await recall(moved, "README")).content).toBe("Of B.\n\nMore.");
});

test("the copy of a vault starts with its history, and then each has its own", async () => {
  const [data, vault, copy] = [tempFolder(), tempFolder(), tempFolder()];
  const server = await serve(data, vault);
  const { id } = await server.note("Port", "One.");
  await append(server, id, "Two.");
  cpSync(vault, copy, { recursive: true });
  const later = await serve(data, copy);
  await later.call("history", { entry_id: id, restore: true });
  expect((await recall(later, id)).content).toBe("One.");
  await append(later, id, "Only in the copy.");
  await server.call("history", { entry_id: id, restore: true });
  expect((await recall(server, id)).content).toBe("One.");
  await later.call("forget", { entry_id: id, purge: true });
  expect(
    (await server.call("history", { entry_id: id })).versions.filter(({ missing }) => !missing),
  ).toHaveLength(3);
  expect(Object.values(readFiles(join(data, "history"))).join()).not.toContain("Only in the copy");
});

test("purging a note that was deleted by hand spares another that began as its copy", async () => {
  const store = await openStore();
  const { id } = await store.note("Alpha", "An apple.");
  const [[path, text]] = Object.entries(readFiles(store.entries));
  const beta = { "Beta.md": text.replace("Alpha", "Beta").replace("apple", "orange") };
  writeFiles(store.entries, beta);
  rmSync(join(store.entries, path));
  expect((await store.call("forget", { entry_id: id, purge: true })).warning).toContain("Beta.md");
  expect(readFiles(store.entries)).toEqual(beta);
});

const ID = "3f6c1a52-9d0e-4b7a-8c21-5e4f7a9b0c13";

test.each(["x (conflicted copy).md", "x copy.md", "Copy of x.md", "x 2.md", "a.md", "archive/x.md"])(
  "the original keeps its id beside %s",
  async (copy) => {
    const text = `---\nid: ${ID}\n---\nText.\n`;
    const store = await openStore({ files: { "x.md": text } });
    await Bun.sleep(20);
    writeFiles(store.entries, { [copy]: text });
    const { checks } = await store.call("doctor");
    expect(checks.duplicate_id.details).toEqual([expect.stringContaining(`${copy}: it is a copy of x.md`)]);
    await append(store, ID, "One.");
    await store.close();
    for (const cache of ["index", "state"]) rmSync(join(store.data, cache), { recursive: true, force: true });
    const cold = await openAgent(store.args);
    await append(cold, ID, "Two.");
    expect(readFiles(store.entries)).toEqual({
      "x.md": expect.stringContaining("One.\n\nTwo."),
      [copy]: text,
    });

    await cold.call("forget", { entry_id: ID });
    await cold.call("forget", { entry_id: ID, purge: true });
    expect(readFiles(store.entries)).toEqual({ [copy]: text });
  },
);

test("a copy's name gives it away, even where the original was saved since", async () => {
  const text = `---\nid: ${ID}\n---\nText.\n`;
  const store = await openStore({ files: { "x (Ann's conflicted copy 2026-03-02).md": text } });
  await Bun.sleep(20);
  writeFiles(store.entries, { "x.md": text });
  await store.call("rebuild");
  expect((await recall(store, ID)).path).toBe("x.md");
});

test("references to files without an id survive their move, and an undo", async () => {
  const files = { "Pool.md": "Twenty.", "Shop.md": "---\ntype: hub\nresource: name:shop\n---\nA shop." };
  const store = await openStore({ files });
  const pool = await recall(store, "Pool");
  const { id } = await store.note("Limit", `See [it](kb://${pool.id}#depends-on).`, { project: "Shop" });
  expect((await recall(store, "Pool")).last_modified).toBe(pool.last_modified);
  await store.call("history", { entry_id: pool.id, restore: true });
  move(store.entries, "Pool.md", "db/Connections.md");
  move(store.entries, "Shop.md", "projects/Shop.md");
  const { checks } = await store.call("doctor");
  expect([checks.dangling_link.count, checks.part_of_dangling.count, checks.stale.count]).toEqual([0, 0, 0]);
  expect((await recall(store, id)).relations.out).toMatchObject([{ id: pool.id }]);
});

test("doctor --fix writes its id into a file that others refer to", async () => {
  const store = await openStore({ files: { "Pool.md": "Twenty.", "Other.md": "Untouched." } });
  const { id } = await recall(store, "Pool");
  writeFiles(store.entries, { "Limit.md": `See [it](kb://${id}).` });
  expect((await store.call("doctor", { fix: true })).fixed).toEqual({ missing_id: 1 });
  expect(readFiles(store.entries)["Pool.md"]).toBe(`---\nid: ${id}\n---\nTwenty.`);
});

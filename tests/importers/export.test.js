import { expect, test } from "bun:test";
import { readdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { DENO, tempFolder } from "../support/inkwell.js";
import { commandStore, folderOf } from "../support/transfer.js";

const jsonLines = (records) =>
  join(folderOf({ "x.jsonl": records.map((r) => JSON.stringify(r)).join("\n") }), "x.jsonl");

test("export and import give back every file to the byte, with its date", async () => {
  const from = commandStore({
    "deep/er/no id.md": "# Plain\n\nSee [[Odd]] and [that](../../odd.md).\n",
    "odd.md": "---\n# comment\nid: not-a-uuid\ntitle: Odd\nextra: {a: [1, 2]}\n---\r\nNo final newline",
    "wide.md": Buffer.from("\ufeff---\r\ntitle: Wide\r\n---\r\nGrüße\r\n", "utf16le"),
    "latin.md": Buffer.from("caf\xe9\n", "latin1"),
    "broken.md": "---\ntitle: [\n---\nStill here.\n",
    "empty.md": "",
  });
  utimesSync(join(from.entries, "latin.md"), new Date("2011-11-11"), new Date("2011-11-11"));
  const old = await from.json("remember", "Port", "5432", "--entry-type", "decision", "--project", "billing");
  await from.json("remember", "--entry-id", old.id, "--supersede", "--content", "5433");
  const file = join(tempFolder(), "all.jsonl");
  expect((await from.json("export", file)).exported).toBe(9);

  const to = commandStore();
  expect(await to.json("import", file)).toMatchObject({ format: "inkwell", imported: 9, skipped: [] });
  expect(to.files()).toEqual(from.files());
  expect(await to.json("list", "--include-superseded")).toEqual(
    await from.json("list", "--include-superseded"),
  );
  expect((await to.attempt(["export"], { command: DENO })).stdout).toBe(await Bun.file(file).text());
  expect(await to.json("import", file)).toMatchObject({ imported: 0, existing: 9 });
});

test("two files with one id keep the ids that they had", async () => {
  const twin = (text) => `---\nid: 11111111-1111-4111-8111-111111111111\n---\n${text}\n`;
  const [from, to] = [commandStore({ "a.md": twin("A"), "b.md": twin("B") }), commandStore()];
  await to.json("import", (await from.json("export", join(tempFolder(), "x"))).path);
  expect(await to.json("list")).toEqual(await from.json("list"));
});

test("a field that a script changed wins, and title and content alone make a record", async () => {
  const from = commandStore({ "a.md": "---\ntitle: A\nmine: 1\n---\nOld.\n" });
  const record = JSON.parse((await from.attempt(["export"])).stdout);
  const to = commandStore();
  await to.json(
    "import",
    jsonLines([
      { ...record, tags: ["new"], content: "New." },
      { title: "B", content: "By hand." },
    ]),
  );
  expect(await to.json("recall", record.id)).toMatchObject({ tags: ["new"], content: "New." });
  expect(to.files()["a.md"]).toContain("mine: 1");
  expect((await to.json("recall", "B")).content).toBe("By hand.");
});

test("a record's path neither leaves the entries nor replaces a file", async () => {
  const outside = tempFolder();
  const store = commandStore({ "taken.md": "Mine." });
  symlinkSync(outside, join(store.entries, "link"));
  const paths = [
    "../up.md",
    join(outside, "abs.md"),
    "link/in.md",
    ".git/hook.md",
    "run.sh",
    "taken.md",
    "taken.md/x.md",
  ];
  const records = paths.map((path, i) => ({ id: `../id-${i}`, title: `Note ${i}`, content: "x", path }));
  expect((await store.json("import", jsonLines(records))).imported).toBe(paths.length);
  expect(readdirSync(outside)).toEqual([]);
  expect(store.files()["taken.md"]).toBe("Mine.");
  expect(Object.keys(store.files()).filter((name) => /^note-\d-[\w-]+\.md$/.test(name))).toHaveLength(
    paths.length,
  );
});

test("import and export refuse the root of a server for teams", async () => {
  const root = commandStore({}, ["--multi-tenant"]);
  for (const line of [["export"], ["import", jsonLines([{ title: "Port", content: "5432" }])]]) {
    const { status, stderr } = await root.attempt(line);
    expect([status, stderr]).toEqual([1, expect.stringContaining("<root>/teams/<name>")]);
  }
  expect(root.files()).toEqual({});
});

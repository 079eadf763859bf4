import { expect, test } from "bun:test";
import { cpSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { outsideData, ROOT, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";
import { commandStore, folderOf, repositoryFiles } from "../support/transfer.js";

const FIXTURES = join(ROOT, "tests/fixtures/importers");
const linksOf = (entry) => entry.relations.out.map(({ type, title }) => `${type} ${title}`).sort();
const titles = ({ entries }) => entries.map(({ title }) => title);

test("server-memory: entities become entries, and relations typed links", async () => {
  const store = commandStore();
  const path = join(FIXTURES, "server-memory.jsonl");
  expect(await store.json("import", path)).toMatchObject({
    format: "server-memory",
    imported: 4,
    skipped: [],
  });
  const billing = await store.json("recall", "Billing API");
  expect(billing).toMatchObject({ type: "note", tags: ["service"] });
  expect(billing.content).toStartWith(
    "- Listens on port 8443\n- Retries webhooks three times,\n  with a growing pause",
  );
  expect(linksOf(billing)).toEqual(["depends-on Ledger [v2]", "owned-by Zürich office"]);
  expect((await store.json("recall", "Prefer tabs")).type).toBe("preference");

  const copy = join(tempFolder(), "moved.json");
  cpSync(path, copy);
  expect(await store.json("import", copy)).toMatchObject({ imported: 0, existing: 4, skipped: [] });
});

test("server-memory: a bad line is named and costs no other", async () => {
  const lines = [
    '\ufeff{"type":"entity","name":"A","entityType":"x","observations":["one"]}',
    '{"type":"entity","na',
    '{"type":"relation","from":"Nobody","to":"A","relationType":"knows"}',
    '{"type":"entity","name":"A","entityType":"x","observations":["two"]}',
  ];
  const store = commandStore();
  const report = await store.json("import", join(folderOf({ "m.jsonl": lines.join("\r\n") }), "m.jsonl"));
  expect(report.skipped.map(({ path }) => path)).toEqual(["line 2", "line 3"]);
  expect((await store.json("recall", "A")).content).toBe("- one\n- two");
});

test("Basic Memory: tags of facts, kinds of relations and permalinks", async () => {
  const store = commandStore();
  const report = await store.json("import", join(FIXTURES, "basic-memory"));
  expect(report).toMatchObject({ format: "basic-memory", imported: 3, projects: [], skipped: [] });
  const workers = await store.json("recall", "Queue workers");
  expect(workers.tags).toEqual(["capacity", "ops", "queue", "timeouts"]);
  expect(linksOf(workers)).toEqual(["depends-on Redis: set-up", "relates-to Release steps"]);
  expect(workers.content).toContain('- "pairs well with" [[Not written yet]]');
  expect(await store.json("recall", "ops/stores/redis-set-up")).toMatchObject({
    type: "procedure",
    tags: ["guide"],
  });
  expect(store.files()["basic-memory/ops/Release steps.md"]).toContain("status: draft");
});

test("Claude Code: each memory joins the repository that its folder stands for", async () => {
  const repository = join(
    folderOf(repositoryFiles("git@example.com:acme/pay.git", "my.pay-app/")),
    "my.pay-app",
  );
  const memory = `.claude/projects/${repository.replace(/[^A-Za-z0-9]/g, "-")}/memory`;
  const home = folderOf({
    ".claude/CLAUDE.md": "Instructions, not a memory.",
    [`${memory}/MEMORY.md`]: "# Memory\n\n- [Tests](tests.md): real database\n",
    [`${memory}/tests.md`]:
      "---\nname: real-database\ndescription: Tests: never mock\nmetadata:\n  type: feedback\n  modified: 2026-02-03T04:05:06Z\n---\nSee [[dashboards]].\n",
    [`${memory}/reference_dash.md`]: "---\nname: dashboards\ntype: reference\n---\nGrafana.\n",
    [`${memory}/bare.md`]: "# Bare note\n\nNo frontmatter.\n",
    ".claude/projects/-home-nobody-gone/memory/MEMORY.md": "# Old style\n\nThe build needs Java 17.\n",
  });
  const store = commandStore();
  const report = await store.json("import", join(home, ".claude"));
  expect(report).toMatchObject({ format: "claude-code", imported: 4, projects: ["gone", "pay"] });
  expect(report.skipped).toEqual([
    { path: expect.stringMatching(/MEMORY.md$/), reason: expect.stringContaining("index") },
  ]);
  const tests = await store.json("recall", "real-database");
  expect(tests).toMatchObject({ type: "preference", tags: ["feedback"], created: "2026-02-03T04:05:06Z" });
  expect(tests.content).toBe("Tests: never mock\n\nSee [[dashboards]].");
  expect(linksOf(tests)).toEqual(["related dashboards"]);
  expect((await store.attempt(["brief"], { cwd: repository })).stdout).toContain("real-database");
  expect(await store.json("import", join(home, memory))).toMatchObject({ imported: 0, existing: 3 });
});

test("knowledge-mcp: ids, projects, status and links", async () => {
  const [a, b] = ["11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"];
  const source = folderOf({
    "entries/decision/pool_11111111.md": `---\nid: ${a}\ntype: decision\ntitle: Pool size\ntags:\n  - db\nproject: billing\nscope: project\nsource: agent\nstatus: active\ncreated_at: '2025-05-06T07:08:09.000Z'\nlinks:\n  - target: ${b}\n    type: derived\n    description: measured there\n---\nTwenty.\n`,
    "entries/fact/load_22222222.md": `---\nid: ${b}\ntype: fact\ntitle: Load test\nproject: null\nscope: company\nstatus: deprecated\ndeprecation_reason: Rerun\ncreated_at: 2025-01-01\n---\nSlow.\n`,
  });
  const store = commandStore();
  expect(await store.json("import", source)).toMatchObject({
    format: "knowledge-mcp",
    projects: ["billing"],
  });
  const pool = await store.json("recall", a);
  expect(pool).toMatchObject({
    type: "decision",
    tags: ["db"],
    source: "agent",
    created: "2025-05-06T07:08:09.000Z",
  });
  expect(linksOf(pool)).toContain("derived Load test");
  expect(await store.json("recall", b)).toMatchObject({ deprecated: "Rerun", tags: ["fact"], part_of: [] });
});

test("memory-mcp: names, dates and links; an id that is taken by another note is replaced", async () => {
  const note = (id, name, links) =>
    `---\nid: ${id}\nname: ${name}\ntype: user\ntags: [me]\ncreated: 2025-01-02T00:00:00Z\nupdated: 2025-03-04T00:00:00Z\nlinks: [${links}]\n---\nText.\n`;
  const store = commandStore({ "other.md": "---\nid: m2\n---\nUnrelated." });
  const source = folderOf({ "a.md": note("m1", "editor", "shell"), "b.md": note("m2", "shell", "") });
  expect(await store.json("import", source)).toMatchObject({ format: "memory-mcp", imported: 2 });
  const editor = await store.json("recall", "m1");
  expect(editor).toMatchObject({ title: "editor", type: "preference", created: "2025-01-02T00:00:00Z" });
  expect(linksOf(editor)).toEqual(["related shell"]);
  expect(await store.json("import", source)).toMatchObject({ imported: 0, existing: 2 });
});

test("Mindroot: a folder is a project, and its database is reported", async () => {
  const source = folderOf({
    "mindroot.db": "",
    "notes/shop/overview.md": "# Overview\n\nA shop.",
    "notes/blog/deep/overview.md": "# Overview\n\nA blog.",
  });
  const store = commandStore();
  const report = await store.json("import", source);
  expect(report).toMatchObject({ format: "mindroot", imported: 2, projects: ["blog", "shop"] });
  expect(report.skipped[0].path).toBe("mindroot.db");
  expect((await store.json("list", "--project", "shop", "--entry-type", "note")).total).toBe(1);
});

const VAULT = {
  "a.md": "---\ntags: [X]\nrating: 5 # mine\n---\n[b](sub/b.md), [[c]] and `[code](/sub/b.md)`.\n",
  "sub/b.md": "# Bee\n\n[top](/a.md) [beside](c.md)\n",
  "sub/c.md": "---\ntitle: Sea\ndate: 2020-02-02\n---\nText.\n",
};

test.each(["slug", "uuid"])(
  "Markdown: links, dates and unknown keys survive with %s file names",
  async (names) => {
    const source = folderOf(VAULT);
    utimesSync(join(source, "a.md"), new Date("2019-01-01"), new Date("2019-01-01"));
    const store = commandStore({}, ["--file-names", names]);
    await store.json("import", source, "--project", "garden");
    const a = await store.json("recall", "a");
    expect(a).toMatchObject({ tags: ["x"], created: "2019-01-01T00:00:00Z" });
    expect(a.content).toContain("`[code](/sub/b.md)`");
    expect(linksOf(a)).toEqual(["related Bee", "related Sea"]);
    expect(linksOf(await store.json("recall", "Bee"))).toEqual(["related Sea", "related a"]);
    expect((await store.json("recall", "Sea")).created).toBe("2020-02-02");
    expect(Object.values(store.files()).join()).toContain("rating: 5 # mine");
    expect(titles(await store.json("list", "--part-of", "garden"))).toEqual(["a", "Bee", "Sea"]);
    expect(readFiles(source)).toEqual(VAULT);
  },
);

test("a second run adds nothing, keeps edits and brings back nothing that was forgotten", async () => {
  const source = folderOf(VAULT);
  const store = commandStore();
  await store.json("import", source);
  await store.json("edit", "Bee", "--action", "append", "--content", "Edited later.");
  await store.json("forget", "Sea");
  const before = store.files();
  const again = await store.json("import", source);
  expect(again).toMatchObject({ imported: 0, existing: 1 });
  expect(again.skipped.map(({ path }) => path)).toEqual(["sub/b.md", "sub/c.md"]);
  expect(store.files()).toEqual(before);
  writeFiles(source, { "new.md": "New." });
  expect((await store.json("import", source)).imported).toBe(1);
});

test("two folders of one name do not mix", async () => {
  const store = commandStore();
  for (const text of ["One.", "Two."])
    await store.json("import", join(folderOf({ "docs/README.md": text }), "docs"));
  expect(Object.keys(store.files())).toEqual(["docs-2/README.md", "docs/README.md"]);
});

test("a dry run reports the same and writes no entry; what is skipped is named with its reason", async () => {
  const source = folderOf({
    "good.md": "Fine.",
    "key.md": `token ghp_${"a1B2c3".repeat(6)}`,
    "huge.md": "x".repeat(2_200_000),
    "broken.md": "---\ntitle: A\ntitle: B\n---\n",
    "photo.png": "",
  });
  const store = commandStore();
  const { dry_run, ...planned } = await store.json("import", source, "--dry-run", "--project", "p");
  expect([dry_run, store.files()]).toEqual([true, {}]);
  expect(await store.json("import", source, "--project", "p")).toEqual(planned);
  expect(Object.fromEntries(planned.skipped.map(({ path, reason }) => [path, reason]))).toEqual({
    "key.md": expect.stringContaining("GitHub token"),
    "huge.md": expect.stringContaining("2 MB"),
    "broken.md": expect.stringContaining("line 3"),
    "photo.png": expect.stringContaining(".md"),
  });
});

test("a path that is no store is refused in one sentence", async () => {
  const store = commandStore({ "a.md": "A." });
  const folder = folderOf({ "data.csv": "a,b\n1,2\n" });
  const cases = [
    [join(folder, "none"), "does not exist"],
    [join(folder, "data.csv"), "no store that Inkwell knows"],
    [folder, "holds no Markdown"],
    [store.data, "overlaps"],
  ];
  for (const [path, cause] of cases)
    expect(await store.attempt(["import", path])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
});

const vault = outsideData("vaults/foam-docs");

test.skipIf(!vault)("an imported vault has as many links as the vault served in place", async () => {
  const store = commandStore();
  await store.json("import", vault, "--allow-secrets");
  const { total, links } = (await commandStore({}, ["--entries-path", vault]).json("doctor")).stats;
  expect((await store.json("doctor")).stats).toMatchObject({ total, links });
});

test("a dry run does not create the store", async () => {
  const parent = tempFolder();
  const { stdout } = await run(["import", folderOf(VAULT), "--dry-run", "--data-path", join(parent, "new")]);
  expect([stdout, readdirSync(parent)]).toEqual(["Would import 3 entries (markdown).\n", []]);
});

const NOON = "2021-03-04T12:00:00Z";
test.each([
  ["created_at", { created_at: NOON }],
  ["createdAt in milliseconds", { createdAt: Date.parse(NOON) }],
  ["timestamp in seconds", { timestamp: Date.parse(NOON) / 1000 + 0.25 }],
  ["created in words", { created: "March 4, 2021" }],
  ["date under metadata", { metadata: { date: NOON } }],
  ["updatedAt", { createdAt: "2019-01-01", updatedAt: NOON }],
  ["valid_at", { valid_at: NOON }],
])("a JSON record keeps its date: %s", async (_, dates) => {
  const store = commandStore();
  for (const record of [
    { title: "Row", content: "Text." },
    { type: "entity", name: "Entity", observations: ["A fact."] },
  ])
    await store.json(
      "import",
      join(folderOf({ "a.jsonl": JSON.stringify({ ...record, ...dates }) }), "a.jsonl"),
    );
  const { entries } = await store.json("list");
  expect(entries.map(({ date }) => date.slice(0, 10))).toEqual(["2021-03-04", "2021-03-04"]);
});

test("a Markdown note that has only valid_at keeps that date", async () => {
  const store = commandStore();
  await store.json("import", folderOf({ "page.md": `---\nvalid_at: ${NOON}\n---\n# Page\nText.\n` }));
  expect((await store.json("list")).entries[0].date).toStartWith("2021-03-04");
});

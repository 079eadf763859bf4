import { expect, test } from "bun:test";
import {
  connect,
  execute,
  NO_MODEL,
  openStore,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const DECISION = "**Context:** a\n**Chosen:** b";
const TWIN = "The nightly export writes one file for each tenant into the shared bucket.";
const fans = Array.from({ length: 16 }, (_, i) => [`fan${i}.md`, "[[star]]"]);
const entries = {
  hub: [{ type: "hub", resource: "name:shop" }, "**What it does:** a\n**Stack:** b"],
  dangling: [{}, "[[Nowhere]]"],
  old: [{}, "Past."],
  new: [{ supersedes: "old" }, "Present."],
  pointer: [{}, "[x](kb://old)"],
  reliant: [{}, "[x](kb://old#derived)"],
  alien: [{ type: "recipe" }, ""],
  bare: [{ type: "hub" }, "**What it does:** a\n**Stack:** b"],
  thin: [{ type: "decision", part_of: ["hub"] }, "**Context:** only"],
  star: [{}, ""],
  tagged: [{ tags: ["note", "kept"] }, ""],
  homeless: [{ type: "decision" }, DECISION],
  orphan: [{ part_of: ["nothing"] }, ""],
  misfiled: [{ part_of: ["star"] }, ""],
  dusty: [{ created: "2019-01-01" }, ""],
  export: [{}, TWIN],
  tenants: [{}, TWIN],
  rival: [{}, "[x](kb://new#conflicts_with)"],
  leak: [{}, "postgres://app:Zx81kQw9Lm2p@db.acme.io/app"],
};
const files = {
  ...Object.fromEntries(
    Object.entries(entries).map(([id, [fields, body]]) => [`${id}.md`, entryFile({ id, ...fields }, body)]),
  ),
  ...Object.fromEntries(fans),
  "z-copy.md": entryFile({ id: "dusty" }, "A copy."),
  "broken.md": "---\nid: broken\ntags: [a\n---\nText.",
};
const found = ({ checks }) =>
  Object.fromEntries(Object.entries(checks).flatMap(([kind, { ids }]) => (ids.length ? [[kind, ids]] : [])));

test("doctor finds each kind, says how to mend it, and writes nothing", async () => {
  const store = await openStore({ files });
  const report = await store.call("doctor");
  expect(found(report)).toEqual({
    dangling_link: ["dangling"],
    link_to_superseded: ["pointer", "reliant"],
    type_outside_schema: ["alien"],
    missing_required_field: ["bare"],
    missing_body_field: ["thin"],
    high_degree: ["star"],
    tag_type_collision: ["tagged"],
    missing_part_of: ["homeless"],
    part_of_dangling: ["orphan"],
    part_of_target_not_membership: ["misfiled"],
    unreadable_file: [expect.any(String)],
    duplicate_id: [expect.any(String)],
    near_duplicate: ["export", "tenants"],
    unsettled_pair: expect.any(Array),
    stale: ["reliant", "rival"],
    sync_conflict: ["rival"],
    secret: ["leak"],
  });
  expect(report.checks.part_of_on_none_type).toEqual({ count: 0, ids: [], truncated: false });
  for (const kind of Object.keys(found(report))) expect(report.checks[kind].remedy).toBeString();
  expect(report.checks.unreadable_file.details[0]).toMatch(/^broken\.md: line \d/);
  expect(JSON.stringify(report)).not.toContain("Zx81k");
  expect(report.stats).toMatchObject({
    total: 37,
    by_type: { decision: 2, hub: 2 },
    links: 20,
    backend: "orama",
  });
  expect(JSON.parse((await execute(["stats", "--json", ...store.args])).stdout)).toEqual(report.stats);
  expect(readFiles(store.entries)).toEqual(files);
});

test("fix makes only the safe repairs, once, and history undoes them", async () => {
  const { call, entries: folder } = await openStore({ files });
  const report = await call("doctor", { fix: true });
  expect(report.fixed).toEqual({
    duplicate_id: 1,
    link_to_superseded: 1,
    tag_type_collision: 1,
    unfinished_supersede: 1,
  });
  expect(found(report)).toMatchObject({ link_to_superseded: ["reliant"], stale: ["reliant", "rival"] });
  const after = readFiles(folder);
  expect(Object.keys(after).filter((path) => after[path] !== files[path])).toEqual([
    "old.md",
    "pointer.md",
    "tagged.md",
    "z-copy.md",
  ]);
  expect((await call("doctor", { fix: true })).fixed).toEqual({});
  const { versions } = await call("history", { entry_id: "tagged" });
  await call("history", { entry_id: "tagged", version: versions.at(-1).version, restore: true });
  expect((await call("recall", { entry_id: "tagged" })).tags).toEqual(["kept", "note"]);
});

test("retag merges and removes tags, and leaves the rest of a file", async () => {
  const file = (tags) => `---\nid: a\ntags: [${tags}]\nmine: 1.10\n---\nText.\n`;
  const {
    args,
    call,
    entries: folder,
  } = await openStore({ files: { "a.md": file("pg, postgres"), "b.md": "---\ntags: '#PG'\n---\n" } });
  const retag = async (...names) =>
    JSON.parse((await execute(["retag", ...names, "--json", ...args])).stdout).changed;
  expect([await retag("PG", "postgres"), await retag("pg", "postgres")]).toEqual([2, 0]);
  expect(readFiles(folder)["a.md"]).toBe(file("postgres"));
  expect((await call("tags")).tags).toEqual([{ tag: "postgres", count: 2 }]);
  expect([await retag("postgres", ""), (await call("tags")).count]).toEqual([2, 0]);
});

test("schema.json replaces the types, their rules and the weights", async () => {
  const data = tempFolder();
  const types = {
    team: { membership_target: true, digest_on_recall: true },
    recipe: { membership: "required", body: ["Serves"], required: ["cuisine"] },
    law: { membership: "none" },
  };
  writeFiles(data, {
    "schema.json": JSON.stringify({
      version: 1,
      limits: { max_degree: 2 },
      edges: ["cites"],
      link_weights: { related: 1 },
      types,
    }),
    "entries/bound.md": entryFile({ id: "bound", type: "law", part_of: ["x"] }, ""),
  });
  const args = ["--data-path", data, ...NO_MODEL];
  const { client, call, refusal } = await connect(args);
  const tool = (await client.listTools()).tools.find(({ name }) => name === "remember");
  expect(tool.inputSchema.properties.entry_type.enum).toEqual(["team", "recipe", "law"]);
  expect(tool.description).toContain("recipe: Serves");
  const soup = { title: "Soup", content: "By [[Salt]].", entry_type: "recipe", project: "Kitchen" };
  for (const entry_type of ["note", "law"])
    expect((await refusal("remember", { ...soup, entry_type })).code).toBe("invalid");
  await call("remember", { title: "Salt", content: "A pinch.", entry_type: "law" });
  expect((await call("remember", soup)).warnings.join()).toBe(
    "Type recipe needs cuisine in its frontmatter; add it in the file.",
  );
  expect(await call("recall", { entry_id: "Kitchen" })).toMatchObject({
    type: "team",
    relations: { in_total: 1 },
  });
  const changed = await call("remember", { entry_id: "Salt", content: "None.", supersede: true });
  expect(changed.now_stale).toMatchObject([{ title: "Soup" }]);
  expect(await call("doctor")).toMatchObject({
    max_degree: 2,
    checks: { part_of_on_none_type: { ids: ["bound"] } },
  });

  writeFiles(data, { "schema.json": JSON.stringify({ version: 1, types: { law: { membership: "some" } } }) });
  const { status, stdout, stderr } = await run(["list", ...args]);
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("types.law.membership")]);
});

test("fix moves a link whatever the ids, and passes over a file that cannot take its change", async () => {
  const { call } = await openStore({
    files: {
      "anchored.md": "---\ntags: &t [note]\ncopy: *t\n---\n",
      "old.md": entryFile({ id: "a 1", superseded_by: "new (2)" }, "Old."),
      "new.md": entryFile({ id: "new (2)", supersedes: "a 1" }, "New."),
      "longer.md": entryFile({ id: "a 10" }, "Other."),
      "from.md": entryFile({ id: "from" }, "[x](kb://a%201#see) [y](kb://a%2010)"),
    },
  });
  const { fixed, checks } = await call("doctor", { fix: true });
  expect([fixed, checks.tag_type_collision.count]).toEqual([{ link_to_superseded: 1 }, 1]);
  const { content } = await call("recall", { entry_id: "from" });
  expect(content).toBe("[x](kb://new%20%282%29#see) [y](kb://a%2010)");
});

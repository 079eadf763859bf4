import { expect, test } from "bun:test";
import { openStore, readFiles } from "../support/inkwell.js";

test("a similar title overwrites nothing, and the same title updates", async () => {
  const { call, note } = await openStore({ model: true });
  const listing = await note(
    "List Untracked Files",
    "To see which files git does not track, run `git ls-files --others`.",
  );
  const deleting = await note(
    "Delete All Untracked Files",
    "To remove every file git does not track, run `git clean -f`.",
  );
  expect(deleting).toMatchObject({ action: "created", suggested_links: [{ id: listing.id }] });
  expect((await call("recall", { entry_id: listing.id })).content).toContain("ls-files");

  const again = await note("list untracked files", "Use `git status -u`.");
  expect(again).toMatchObject({
    id: listing.id,
    action: "updated",
    matched: true,
    replaced: expect.stringContaining("ls-files"),
  });
  expect((await note("list untracked files", "Use `git status -u`.")).action).toBe("unchanged");
  expect((await note("List Untracked Files", "Another project's way.", { project: "other" })).action).toBe(
    "created",
  );
});

test("a rewording is refused with the text that it repeats, unless forced", async () => {
  const { note, refusal, entries } = await openStore({ model: true });
  const content = "The staging database listens on port 5433 because the pooler has 5432.";
  const { id } = await note("Staging Postgres port", content);
  const twin = {
    title: "Port of staging Postgres",
    content: "The staging database listens on 5433, since the pooler uses port 5432.",
    entry_type: "note",
  };
  expect(await refusal("remember", twin)).toMatchObject({
    code: "duplicate",
    conflict: true,
    duplicate_of: id,
    candidates: [{ id, content }],
  });
  expect(Object.keys(readFiles(entries))).toHaveLength(1);
  expect((await note(twin.title, twin.content, { force: true })).action).toBe("created");
});

test("an update keeps what is omitted, clears what is empty, and keeps the old title as an alias", async () => {
  const { call, note } = await openStore();
  const { id } = await note("Old name", "Text.", {
    tags: ["a"],
    resource: "https://example.com/x",
    valid_at: "2026-01-02",
  });
  await call("remember", { entry_id: id.slice(0, 6), title: "New name", resource: "" });
  expect(await call("recall", { entry_id: "old name" })).toMatchObject({
    id,
    title: "New name",
    content: "Text.",
    tags: ["a"],
    resource: "",
    valid_at: "2026-01-02",
    aliases: ["Old name"],
  });
});

test("warnings never block", async () => {
  const { call } = await openStore();
  const content = `# Heading\n\none\n\ntwo\n\n[[Nowhere]] ${"x".repeat(1100)}`;
  const { action, warnings } = await call("remember", {
    title: "Big",
    content,
    entry_type: "decision",
    project: "shop",
  });
  expect(action).toBe("created");
  // The missing body fields are left to doctor.
  expect(warnings).toEqual([
    expect.stringMatching(/headings.*4 paragraphs.*1 KB.*keep the decision with its reason/),
    expect.stringContaining("[[Nowhere]]"),
  ]);
  expect((await call("doctor")).checks.missing_body_field.count).toBe(1);
});

test("links are typed, go both ways and two hops, and a hub gives a digest", async () => {
  const { call, note } = await openStore();
  const base = await note("Base", "The first.", { project: "shop" });
  const middle = await note("Middle", `[b](kb://${base.id}#depends-on:supports), not \`[[Top]]\``, {
    project: "shop",
  });
  const top = await note("Top", "See [[middle]].");

  expect((await call("recall", { entry_id: middle.id })).relations).toEqual({
    out: [{ type: "depends-on", edge: "supports", id: base.id, title: "Base", hops: 1 }],
    in: [{ type: "related", edge: "related_to", id: top.id, title: "Top", hops: 1 }],
    out_total: 1,
    in_total: 1,
  });
  const far = await call("recall", { entry_id: top.id, hops: 2 });
  expect(far.relations).toMatchObject({
    out: [{ id: middle.id }, { id: base.id, hops: 2, via: middle.id }],
    hop2_total: 1,
  });
  const { relations } = await call("recall", { entry_id: "shop" });
  expect([relations.in, relations.in_digest.note.count]).toEqual([undefined, 2]);
});

test("supersede keeps the past, and forgetting mends the chain", async () => {
  const { call, note, refusal } = await openStore();
  const first = await note("Port", "5432");
  const fan = await note("Fan", `[port](kb://${first.id})`);
  const second = await call("remember", { entry_id: first.id, content: "5433", supersede: true });
  const third = await note("Port", "5434", { supersede: true });
  expect(third).toMatchObject({ action: "superseded", previous_id: second.id });
  expect((await refusal("remember", { entry_id: first.id, content: "x" })).error).toContain(second.id);
  expect((await call("recall", { entry_id: "Port" })).relations.in).toMatchObject([{ id: fan.id }]);
  expect((await call("list", { include_superseded: true })).total).toBe(4);

  await call("forget", { entry_id: second.id });
  expect(await call("recall", { entry_id: first.id })).toMatchObject({ superseded_by: third.id });
  expect(await call("recall", { entry_id: third.id })).toMatchObject({ supersedes: first.id });
  await call("forget", { entry_id: third.id });
  expect(await call("recall", { entry_id: "Port" })).toMatchObject({ id: first.id, superseded_by: "" });
});

test("a successor is written beside the old file, so that its relative links hold", async () => {
  const files = {
    "ops/db/a.md": "# Failover\n\nSee [the hosts](../hosts.md).\n",
    "ops/hosts.md": "# Hosts\n",
  };
  const { call } = await openStore({ files });
  const { id } = await call("remember", { entry_id: "Failover", tags: ["db"], supersede: true });
  expect(await call("recall", { entry_id: id })).toMatchObject({
    path: `ops/db/failover-${id.slice(0, 8)}.md`,
    relations: { out: [{ title: "Hosts" }] },
  });
});

test("a change to a deprecated entry says that it stays hidden", async () => {
  const { call, note } = await openStore();
  const { id: entry_id } = await note("Cron host", "It runs on alpha.");
  expect((await call("review", { entry_id, verdict: "deprecate" })).warnings).toBeUndefined();
  const hidden = [expect.stringContaining("is deprecated")];
  expect((await call("remember", { entry_id, content: "It runs on beta." })).warnings).toEqual(hidden);
  expect((await call("edit", { entry_id, action: "append", content: "Hourly." })).warnings).toEqual(hidden);
  expect((await call("review", { entry_id, verdict: "confirm" })).warnings).toBeUndefined();
});

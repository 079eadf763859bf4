import { expect, test } from "bun:test";
import { openStore, readFiles } from "../support/inkwell.js";

test("a stale hit comes behind its correction, even one that shares no word with the query", async () => {
  const { call, note } = await openStore();
  const pool = await note("Pool size", "Twenty for each pod.");
  const steps = await note("Scaling out", `Add replicas up to five: [why](kb://${pool.id}#derived).`, {
    tags: ["ops"],
  });
  const correction = await call("remember", {
    entry_id: pool.id,
    content: "Ten for each pod.",
    supersede: true,
  });
  const found = async (args) =>
    (await call("search", { query: "scaling replicas", ...args })).results.map(({ id }) => id);

  expect(await found()).toEqual([correction.id, steps.id]);
  for (const narrower of [
    { mode: "keyword" },
    { query: "scaling AND replicas" },
    { tags: ["ops"] },
    { stale: true },
  ])
    expect(await found(narrower)).toEqual([steps.id]);
});

test("a vault's own checked key stays, and stale: false hides nothing", async () => {
  const files = { "task.md": "---\nchecked: true\n---\n\nDo it.\n" };
  const { call, note, entries } = await openStore({ files });
  const { id } = await note("Pool size", "Twenty for each pod.");
  const { warnings } = await call("edit", {
    entry_id: "task",
    action: "append",
    content: `[why](kb://${id}#derived)`,
  });
  expect(warnings.join()).toContain("uses checked for something else");
  expect(readFiles(entries)["task.md"]).toContain("checked: true\n");

  await call("review", { entry_id: id, verdict: "deprecate" });
  for (const stale of [true, false])
    expect((await call("list", { stale })).entries).toMatchObject([{ title: "task" }]);
});

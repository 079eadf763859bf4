import { expect, test } from "bun:test";
import { openStore } from "../support/inkwell.js";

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

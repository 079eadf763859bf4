import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "../support/checkouts.js";

const FILE = "src/net/retry.ts";
const REFUSED = "It was not confirmed";
const quoting = (quote) => ["--evidence", `${FILE}: ${quote}`];
const subjectsOf = async (shop, title) =>
  (await shop.json("recall", title)).commits_since?.map((line) => line.slice(8));

test("a bare confirm is refused while a quote is broken; a reason unmarks, and new evidence verifies", async () => {
  const shop = project();
  await shop.note("Cap", "Half a minute at most.", ...quoting("attempt, 30000"));
  shop.replace(FILE, "30000", "30 * SECOND");
  await expect(shop.json("review", "Cap", "confirm")).rejects.toThrow(REFUSED);
  await expect(shop.json("review", "Cap", "confirm", ...quoting("attempt, 30 * MINUTE"))).rejects.toThrow(
    /not confirmed.*closest lines/,
  );
  expect(await shop.marks()).toEqual({ Cap: `changed quote 1 in ${FILE}` });

  await shop.json("review", "Cap", "confirm", "--reason", "The same, in seconds");
  await shop.json("review", "Cap", "confirm");
  expect(await shop.marks()).toEqual({});
  expect((await shop.json("recall", "Cap")).verified).toBeUndefined();
  await shop.json("review", "Cap", "confirm", ...quoting("30 * SECOND"));
  expect((await shop.json("recall", "Cap")).verified).toBe(true);
});

test("a quote that is given again is taken as it stands now", async () => {
  const shop = project();
  await shop.note("Base", "It starts from a constant.", ...quoting("base = 100"));
  shop.replace(FILE, "base = 100", "base = 100 * scale");
  expect(await shop.marks()).toEqual({ Base: `changed quote 1 in ${FILE}` });
  await shop.json("review", "Base", "confirm", ...quoting("base = 100"));
  expect((await shop.json("recall", "Base")).verified).toBe(true);
});

test("an entry that is confirmed although a name is gone is not verified, until its text is corrected", async () => {
  const shop = project();
  await shop.note("Cap", "Call `checkStatus` first.", ...quoting("attempt, 30000"));
  shop.replace(FILE, "checkStatus", "other");
  await expect(shop.json("review", "Cap", "confirm", "--reason", " ")).rejects.toThrow(REFUSED);
  await shop.json("review", "Cap", "confirm", "--reason", "It is in a library now");
  await shop.json("review", "Cap", "confirm");
  await shop.json("edit", "Cap", "append", "Always.");
  expect(await shop.marks()).toEqual({});
  expect((await shop.json("recall", "Cap")).verified).toBeUndefined();
  await shop.json("remember", "--entry-id", "Cap", "--content", "Half a minute at most.");
  expect((await shop.json("recall", "Cap")).verified).toBe(true);
});

test("the same holds for an entry without a record, and a deprecated one comes back with its mark", async () => {
  const shop = project();
  const old = await shop.note("Old", "Call `checkStatus` first.");
  await shop.json("review", "Old", "deprecate");
  writeFileSync(join(shop.data, "entries/hand.md"), "# By hand\n\nCall `checkStatus` in src/net/retry.ts.\n");
  shop.replace(FILE, "checkStatus", "other");
  await expect(shop.json("review", "By hand", "confirm")).rejects.toThrow(REFUSED);
  expect((await shop.json("review", old, "confirm")).warnings.join()).toContain("stays marked");
  expect(Object.keys(await shop.marks())).toEqual(["By hand", "Old"]);
});

test("recall lists the commits that touched what an entry rests on, since it was last confirmed", async () => {
  const shop = project();
  shop.replace(FILE, "base = 100", "base = 150");
  await shop.note("Quoted", "There is a cap.", ...quoting("attempt, 30000"));
  await shop.note("Named", "`checkStatus` lets a 500 through.");
  await shop.note("Gap", "Nothing is logged.", "--evidence", "src/cli.py lacks: logging");
  shop.commit("What the entries were written from");
  expect(await subjectsOf(shop, "Quoted")).toBeUndefined();

  shop.replace(FILE, "  const base", "  if (attempt < 0) return 0;\n  const base");
  shop.commit("Fix negative attempts");
  shop.replace(FILE, "MAX_ATTEMPTS = 5", "MAX_ATTEMPTS = 6");
  shop.commit("Try once more");
  shop.replace(FILE, "  if (status ===", "  assertBelow(status, 500);\n  if (status ===");
  shop.commit("Fix server errors");
  shop.replace("src/cli.py", "return 0", "return report(0)");
  shop.commit("Report");
  expect(await subjectsOf(shop, "Quoted")).toEqual(["Fix negative attempts"]);
  expect(await subjectsOf(shop, "Named")).toEqual(["Fix server errors"]);
  expect(await subjectsOf(shop, "Gap")).toEqual(["Report"]);

  await shop.json("review", "confirm", "--entry-ids", "Quoted,Named,Gap");
  for (const title of ["Quoted", "Named", "Gap"]) expect(await subjectsOf(shop, title)).toBeUndefined();
  shop.git("rm", "-q", FILE);
  shop.commit("Drop retries");
  expect(await subjectsOf(shop, "Quoted")).toEqual(["Drop retries"]);
});

test("of many commits, those that speak of a fix are kept", async () => {
  const shop = project();
  await shop.note("Cap", "There is a cap.", ...quoting("attempt, 30000"));
  for (const [i, subject] of ["Fix the overflow", ..."ABCDEF"].entries()) {
    shop.replace(FILE, `base = ${100 + i}`, `base = ${101 + i}`);
    shop.commit(subject);
  }
  const subjects = await subjectsOf(shop, "Cap");
  expect(subjects).toHaveLength(5);
  expect(subjects).toContain("Fix the overflow");
});

test("two calls settle the marked entries, which come whole and the most used first", async () => {
  const names = ["alpha", "beta", "gamma"];
  const code = (value) => names.map((name) => `export const ${name} = ${value};\n`).join("");
  const shop = project({ "src/sizes.ts": code(1) });
  const agent = await shop.agent();
  for (const title of names)
    await agent.call("remember", {
      title,
      content: `Keep ${title} small.`,
      entry_type: "note",
      force: true,
      evidence: [{ file: "src/sizes.ts", quote: `${title} = 1` }],
    });
  await shop.note("Older", "`retryDelay` has a cap.");
  for (const entry_id of ["beta", "beta", "alpha"]) await agent.call("recall", { entry_id });
  shop.write({ "src/sizes.ts": code(2) });
  shop.commit("Double the sizes");

  const { entries } = await agent.call("list", { queue: "marked" });
  expect(entries.map(({ title }) => title)).toEqual(["beta", "alpha", "gamma"]);
  expect(entries[0]).toMatchObject({
    content: "Keep beta small.",
    code_changes: [{ diff: "- beta = 1\n+ export const beta = 2;" }],
    commits_since: [expect.stringContaining("Double the sizes")],
  });
  const evidence = entries
    .slice(0, 2)
    .map(({ id, title }) => ({ entry_id: id, file: "src/sizes.ts", quote: `${title} = 2` }));
  const result = await agent.call("review", {
    entry_ids: [...entries.map(({ id }) => id), "none"],
    verdict: "confirm",
    evidence,
  });
  expect(result).toMatchObject({
    success: false,
    reviewed: [{ title: "beta" }, { title: "alpha" }],
    failed: [{ entry_id: entries[2].id, error: expect.stringContaining(REFUSED) }, { code: "not_found" }],
  });
  expect((await agent.call("list", { queue: "unverified" })).entries).toMatchObject([{ title: "Older" }]);
  expect((await shop.command(["list", "--queue", "marked"])).stdout).toContain("+ export const gamma = 2;");
});

test("evidence for several entries must say whose it is", async () => {
  const shop = project();
  const entry_ids = [await shop.note("A", "One."), await shop.note("B", "Two.")];
  await expect(
    shop.json("review", "confirm", "--entry-ids", entry_ids.join(), ...quoting("5")),
  ).rejects.toThrow("must say which of them");
  await expect(shop.json("review", "A", "deprecate", ...quoting("5"))).rejects.toThrow("takes no evidence");
  expect((await shop.json("review", "deprecate", "--entry-ids", entry_ids.join())).reviewed).toHaveLength(2);
});

import { afterEach, expect, setSystemTime, test } from "bun:test";
import { mayBeCorrection } from "../../src/knowledge/similar/corrections.ts";
import { localService } from "../../src/operations/service.ts";
import { settingsFrom } from "../../src/settings/settings.ts";
import { openStore as open } from "../../src/wiring/store.ts";
import { openStore, readFiles, tempFolder } from "../support/inkwell.js";

afterEach(() => setSystemTime());

const fact = (fields) => ({
  key: "a.md",
  declaresId: true,
  part_of: ["shop"],
  type: "decision",
  title: "Retries",
  body: "Five at most.",
  ...fields,
});
const quoting = (file) => ({ evidence: [{ file, quote: "retry" }] });
const [IDLE, OPEN] = [{ title: "MAX_IDLE limit in pool.ts" }, { title: "MAX_OPEN limit in pool.ts" }];

test.each([
  ["one type", {}, {}, 0.55, true],
  ["two types", {}, { type: "diagnostic" }, 0.55, false],
  ["two types, very alike", {}, { type: "diagnostic" }, 0.7, true],
  ["plain notes", { type: "note" }, { type: "note" }, 0.55, false],
  ["words of change", {}, { type: "note", body: "It no longer retries." }, 0.55, true],
  ["words of change in the older", { title: "We now retry" }, { type: "note" }, 0.55, false],
  ["evidence from one file", quoting("a.ts"), quoting("a.ts"), 0.55, true],
  ["evidence from two files", quoting("a.ts"), quoting("b.ts"), 0.55, false],
  ["a successor", {}, { supersedes: "x", title: "Retries are now off" }, 0.68, false],
  ["a successor that is very alike", {}, { supersedes: "x" }, 0.8, true],
  ["two constants", IDLE, OPEN, 1, false],
  ["two functions", { title: "drain_order sorts" }, { title: "nextJob sorts" }, 1, false],
  ["a renamed constant", IDLE, { ...OPEN, body: "It was MAX_IDLE." }, 0.7, true],
  ["identifiers as values", { title: "Keys are snake_case" }, { title: "Keys are camelCase" }, 0.7, true],
])("%s", (_, older, newer, score, expected) => {
  expect(mayBeCorrection(fact(older), fact(newer), score)).toBe(expected);
});

const FIRST = {
  title: "drain_order finishes running jobs shortest first",
  content:
    "In a drain, drain_order lets running jobs finish inside the window, and requeues the queued jobs.",
};
const PART = {
  title: "Expired work is dropped and reported",
  content: "In a drain, drain_order drops queued jobs that have expired, and lists them for the operator.",
};

/** Each write opens the store anew, as a command does. */
async function writeBoth(second, { caller = {}, pauseMs = 0 } = {}) {
  const dataPath = tempFolder();
  const remember = async (args, more) => {
    const service = localService(
      await open(settingsFrom({ dataPath, embeddingProvider: "none" }), { longLived: false }),
    );
    const fields = { entry_type: "decision", project: "shop", ...args };
    return service
      .call("remember", fields, { name: "agent", conversation: "one", ...more })
      .finally(() => service.close());
  };
  const first = await remember(FIRST);
  if (pauseMs) setSystemTime(Date.now() + pauseMs);
  return { first, second: await remember({ ...PART, ...second }, caller), dataPath };
}

test("parts that are stored in one go are no pair, for a teammate too, until one changes", async () => {
  const { first, second, dataPath } = await writeBoth();
  expect(second).not.toHaveProperty("may_replace");
  const { call } = await openStore({ files: readFiles(`${dataPath}/entries`) });
  const marks = async () =>
    (await Array.fromAsync([first, second], ({ id }) => call("recall", { entry_id: id }))).filter(
      ({ newer }) => newer,
    );
  expect(await marks()).toEqual([]);
  await call("edit", { entry_id: second.id, action: "append", content: "Running jobs too." });
  expect(await marks()).toHaveLength(1);
});

test.each([
  ["by another conversation", {}, { caller: { conversation: "two" } }],
  ["from another source", { source: "ops" }],
  ["after a pause", {}, { pauseMs: 3 * 60_000 }],
  ["of another day", { valid_at: "2020-01-01" }],
  ["that tells of a change", { title: "Expired work is now dropped" }],
  ["under a similar title", { title: "drain_order finishes running jobs longest first", force: true }],
])("the next entry %s is asked about", async (_, fields, options = {}) => {
  const { first, second } = await writeBoth(fields, options);
  expect(second.may_replace).toMatchObject([{ id: first.id }]);
});

test("the pages of a manual are no pairs, unless one tells of a change", async () => {
  const page = (title, field) =>
    `# ${title}\n\n## Syntax\n\nFilter, sort and group tasks by their ${field} date in a query block.\n\n## Example\n\n${field} before tomorrow\n`;
  const marked = async (title) => {
    const files = { "a.md": page("Due date filters", "due"), "b.md": page(title, "start") };
    const { results } = await (await openStore({ files })).call("search", { query: "query block" });
    return results.filter(({ newer }) => newer).length;
  };
  expect([await marked("Start date filters"), await marked("Date filters are now by start")]).toEqual([0, 1]);
});

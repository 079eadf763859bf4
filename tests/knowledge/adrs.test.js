import { expect, test } from "bun:test";
import { openStore, readFiles } from "../support/inkwell.js";
import { commandStore, folderOf } from "../support/transfer.js";

const nygard = (title, date, status, decision = "We will do it.") =>
  `# ${title}\n\nDate: ${date}\n\n## Status\n\n${status}\n\n## Context\n\nA need.\n\n## Decision\n\n${decision}\n\n## Consequences\n\nSome.\n`;
const madr = (title, head, chosen = "It") =>
  `${head.startsWith("*") ? `# ${title}\n\n${head}` : `---\n${head}\n---\n# ${title}`}\n\n## Context and Problem Statement\n\nA need.\n\n## Decision Outcome\n\nChosen option: "${chosen}", because it fits.\n`;
const titles = ({ entries }) => entries.map(({ title }) => title).sort();

const RECORDS = {
  "doc/adr/0001-mysql.md": nygard("1. MySQL", "2019-01-10", "Superceded by [2. Postgres](0002-postgres.md)"),
  "doc/adr/0002-postgres.md": nygard(
    "2. Postgres",
    "2021-06-01",
    "Accepted",
    "We will store orders in Postgres.",
  ),
  "doc/adr/0003-soap.md": madr("SOAP", "status: rejected\ndate: 2020-01-01"),
  "doc/adr/0004-queue.md": madr("Queue", "status: proposed\ndate: 2024-01-01", "NATS"),
  "doc/adr/template.md": madr("{short title}", "status: accepted"),
};

test.each(["served", "imported"])("ADRs that are %s are decisions, each of its own time", async (how) => {
  const source = folderOf(RECORDS);
  const store = commandStore({}, how === "served" ? ["--entries-path", source] : []);
  if (how === "imported")
    expect((await store.json("import", source)).skipped).toMatchObject([{ path: "doc/adr/template.md" }]);
  expect(titles(await store.json("list", "--entry-type", "decision"))).toEqual(["2. Postgres", "Queue"]);
  expect(titles(await store.json("list", "--as-of", "2020-06-01"))).toEqual(["1. MySQL"]);
  expect(titles(await store.json("list", "--include-superseded"))).toHaveLength(4);
  const [old, current] = [
    await store.json("recall", "0001-mysql"),
    await store.json("recall", "0002-postgres"),
  ];
  expect(old).toMatchObject({ superseded_by: current.id, created: "2019-01-10" });
  expect(old.deprecated).toBeUndefined();
  expect(current.supersedes).toBe(old.id);
  expect((await store.json("recall", "0003-soap")).deprecated).toBe("Rejected");
  const { text } = await store.json("brief");
  expect(text).toContain("): We will store orders in Postgres.");
  expect(text).toContain('): (proposed) "NATS", because it fits.');
  const { checks } = JSON.parse((await store.attempt(["doctor", "--json"])).stdout);
  for (const kind of ["missing_body_field", "missing_part_of", "unfinished_supersede"])
    expect(checks[kind]?.count ?? 0).toBe(0);
});

test.each([
  ["status: superseded by ADR-0005", "status: accepted"],
  ["status: superseded\nsuperseded-by: 5", "status: accepted"],
  ['status: superseded\nsuperseded_by: "[[0005-new]]"', "status: accepted"],
  ["* **Status:** ~~accepted~~ superseded by [ADR-0005](0005-renamed.md)", "status: accepted"],
  ["* Status: Accepted, superseded by ADR 5 on 2024-03-04", "status: accepted"],
  ["status: accepted", "status: accepted\nsupersedes: ADR-0002"],
  ["status: accepted", "* Status: accepted\n* Supersedes [ADR-0002](0002-old.md)"],
])("%j is superseded by the record with %j", async (old, successor) => {
  const files = {
    "a/adr/0002-old.md": madr("Old", old),
    "a/adr/0005-new.md": madr("New", successor),
    "b/adr/0002-other.md": madr("Other 2", "status: accepted"),
    "b/adr/0005-other.md": madr("Other 5", "status: accepted"),
  };
  const store = await openStore({ files });
  expect(titles(await store.call("list"))).toEqual(["New", "Other 2", "Other 5"]);
  const { id } = await store.call("recall", { entry_id: "New" });
  expect((await store.call("recall", { entry_id: "0002-old" })).superseded_by).toBe(id);
  await store.call("doctor", { fix: true });
  expect(readFiles(store.entries)).toEqual(files);
});

test.each([
  ["Accepted", "Proposed\n\nSupersedes ADR-1"],
  ["Accepted\n\nPartially superseded by ADR-2", "Accepted\n\nSupersedes ADR-1 in part"],
  ["Accepted\n\nAmended by [2. Deprecated calls](0002-b.md)", "Accepted\n\nAmends [1. A](0001-a.md)"],
])("%j stays current beside %j", async (first, second) => {
  const store = await openStore({
    files: { "0001-a.md": nygard("A", "2020-01-01", first), "0002-b.md": nygard("B", "2021-01-01", second) },
  });
  expect(titles(await store.call("list", { entry_type: "decision" }))).toEqual(["A", "B"]);
});

test.each([
  ["| Date | Status |\n|-|-|\n| 2024-03-01 | Superseded by [2](0002-b.md) |", true],
  ["| **Status** | Date | Deciders |\n|:-|-|-|\n| **Superseded by 0002** | 2024-03-01 | Ann |", true],
  ["Status | Author\n--- | ---\nRejected | Ann", true],
  ["| Status | Superseded by |\n|-|-|\n| Accepted | ADR-0002 |", true],
  ["| Status | Superseded by |\n|-|-|\n| Accepted | n/a |", false],
  ["## Status\n\n| Date | Status |\n|-|-|\n| 2020-01-01 | Accepted |\n| 2024-03-01 | Deprecated |", true],
  ["| Field | Value |\n|-|-|\n| Status | Deprecated |", true],
  ["| Status | Deprecated |\n|-|-|\n| Author | Ann |", true],
  ["Status: Rejected | Date: 2024-03-01\nBy: Ann | Bo", true],
  ["| ADR | Status |\n|-|-|\n| 3 | Rejected |\n| 4 | Accepted |", false],
  ["## Related\n\n| Record | Status |\n|-|-|\n| 3 | Rejected |", false],
  ["## Options\n\n| Name | Status |\n|-|-|\n| SOAP | Rejected |", false],
])("the table %j retires its ADR: %j", async (table, isRetired) => {
  const store = await openStore({
    files: {
      "adr/0001-a.md": `# A\n\n${table}\n\n## Context\n\nA need.\n\n## Decision\n\nThis.\n`,
      "adr/0002-b.md": nygard("B", "2021-01-01", "Accepted"),
    },
  });
  expect(titles(await store.call("list", { entry_type: "decision" }))).toEqual(
    isRetired ? ["B"] : ["A", "B"],
  );
});

test("ordinary notes with a status are no ADRs", async () => {
  const files = {
    "paper.md": "---\nstatus: rejected\n---\nSent to the journal.\n",
    "01-api.md": "---\nstatus: deprecated\n---\n## Context\n\nOld calls.\n",
    "2024-01-02 meeting.md": "---\nstatus: draft\n---\n## Context\n\nLunch.\n\n## Decision\n\nPizza.\n",
    "adr/README.md": "# Decisions\n\nOne file each.\n",
    "template.md": "# Template\n\nDear …\n",
  };
  const store = await openStore({ files });
  expect((await store.call("list", { entry_type: "note" })).entries).toHaveLength(5);
});

test("no write copies what an ADR's text says into its frontmatter", async () => {
  const store = await openStore({ files: RECORDS });
  await store.call("remember", { entry_id: "2. Postgres", tags: ["db"], entry_type: "decision" });
  expect(readFiles(store.entries)["doc/adr/0002-postgres.md"]).not.toMatch(/^(?:type|created|supersedes):/m);
  const refusal = await store.refusal("review", { entry_id: "0003-soap", verdict: "confirm" });
  expect(refusal.error).toContain("its own status");
  await store.call("forget", { entry_id: "2. Postgres" });
  expect(readFiles(store.entries)["doc/adr/0001-mysql.md"]).toBe(RECORDS["doc/adr/0001-mysql.md"]);
  expect((await store.call("recall", { entry_id: "0001-mysql" })).deprecated).toBe(
    "Superceded by 2. Postgres",
  );
});

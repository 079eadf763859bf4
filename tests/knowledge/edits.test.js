import { expect, test } from "bun:test";
import { openStore, readFiles } from "../support/inkwell.js";

const HEAD = "---\r\nid: book\r\n# a comment\r\nOwner: me\r\n---\r\n";
const BODY = `Runbook
=======

Intro.\u0020\u0020

## 🚀 Deploy

- build

\`\`\`sh
# Rollback
\`\`\`

### Notes
Slowly.

Rollback
--------

- stop

### Notes

Fast.

## C++

Old.

## ❌ Tests

Red.
`;
const crlf = (text) => text.replaceAll("\n", "\r\n");
const open = () => openStore({ files: { "book.md": HEAD + crlf(BODY) } });

test.each([
  [{ action: "append", section: "deploy::notes", content: "Then wait." }, "Slowly.", "Slowly.\n\nThen wait."],
  [{ action: "append", section: "Contacts", content: "Ops." }, "Red.", "Red.\n\n## Contacts\n\nOps."],
  [
    { action: "append", section: "Rollback::Data::Dumps", content: "x" },
    "Fast.",
    "Fast.\n\n### Data\n\n#### Dumps\n\nx",
  ],
  [{ action: "append", section: "C#", content: "New." }, "Red.", "Red.\n\n## C#\n\nNew."],
  [{ action: "append", section: "## Rolback", content: "x" }, "Red.", "Red.\n\n## Rolback\n\nx"],
  [
    { action: "replace_section", section: "Rollback::Notes", content: "### Notes\n\n$& $1" },
    "Fast.",
    "$& $1",
  ],
  [{ action: "replace_section", section: "Tests", content: "Green." }, "Red.", "Green."],
  [{ action: "delete_section", section: "C++" }, "## C++\n\nOld.\n\n", ""],
  [
    { action: "replace_text", find: "Notes", section: "Rollback", content: "Hints" },
    "Notes\n\nFast",
    "Hints\n\nFast",
  ],
  [{ action: "replace_text", find: "- stop\n\n", content: "" }, "- stop\n\n", ""],
])("%j changes nothing else", async (request, before, after) => {
  const { call, entries } = await open();
  await call("edit", { entry_id: "book", ...request });
  const file = readFiles(entries)["book.md"].replace(/^updated: .*\r\n/m, "");
  expect(file).toBe(HEAD + crlf(BODY.replace(before, () => after)));
});

test("an edit that is in doubt changes nothing, and lists what is there", async () => {
  const { refusal, entries } = await open();
  const edit = (request) => refusal("edit", { entry_id: "book", content: "x", ...request });
  const replace = (section) => edit({ action: "replace_section", section });
  expect((await replace("Notes")).sections).toEqual([
    "Runbook::🚀 Deploy::Notes",
    "Runbook::Rollback::Notes",
  ]);
  for (const absent of ["Missing", "C#", "✅ Tests"])
    expect((await replace(absent)).sections).toContain("C++");
  expect((await edit({ action: "append", section: "Rolback" })).sections).toEqual(["Rollback"]);
  expect((await edit({ action: "replace_text", find: "Notes" })).matches).toHaveLength(2);
  expect((await edit({ action: "replace_text", find: "slowly!" })).nearest[0]).toBe("Slowly.");
  expect((await edit({ action: "append", expected_version: "0123" })).code).toBe("version_conflict");
  expect((await edit({ action: "delete_section" })).error).toContain("needs section");
  expect(readFiles(entries)["book.md"]).toBe(HEAD + crlf(BODY));
});

test("an item joins the list above it, and twin headings are numbered", async () => {
  const { call, note } = await openStore();
  await note("Log", "## Day\n\n- a\n\n## Day\n\n- b");
  expect((await call("recall", { entry_id: "Log" })).sections).toEqual(["Day[1]", "Day[2]"]);
  await call("edit", { entry_id: "Log", action: "append", section: "Day[1]", content: "- c" });
  expect((await call("recall", { entry_id: "Log", section: "Day[1]" })).content).toBe("## Day\n\n- a\n- c");
});

test("pages join up to the text, and a long entry is replaced only with its version", async () => {
  const { call, note, refusal } = await openStore();
  const content = Array.from({ length: 2500 }, (_, i) => `Line ${i} 😀 日本語`).join("\n");
  const { version } = await note("Long", content);
  const pages = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await call("recall", { entry_id: "Long", offset });
    pages.push(page.content);
    offset = page.next_offset;
  }
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.join("")).toBe(content);
  expect((await refusal("remember", { entry_id: "Long", content: pages[0] })).error).toContain(
    "expected_version",
  );
  expect(
    (await call("remember", { entry_id: "Long", content: "Short.", expected_version: version })).size,
  ).toBe(6);
});

test("an append that repeats its section's heading does not add it twice", async () => {
  const { call, note } = await openStore();
  const { id: entry_id } = await note("Diary", "## Log\n\n- a");
  const append = (section, content) => call("edit", { entry_id, action: "append", section, content });
  await append("Log", "## Log\n\n- b");
  await append("Plans", "## Plans\nRest.");
  expect((await append("Log", "## Log\n")).action).toBe("unchanged");
  expect((await call("recall", { entry_id })).content).toBe("## Log\n\n- a\n- b\n\n## Plans\n\nRest.");
});

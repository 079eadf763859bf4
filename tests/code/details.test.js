import { expect, test } from "bun:test";
import { project } from "../support/checkouts.js";

const FILE = "src/net/retry.ts";

async function findingsOf(shop, title) {
  const { stale, code_changes = [] } = await shop.json("recall", title);
  return [...(stale?.because ?? []), ...code_changes];
}

const blamed = async (shop, title) =>
  Object.fromEntries((await findingsOf(shop, title)).map(({ ref, commit }) => [ref, commit?.slice(8)]));

test("the commit is the one that made the change, not a merge that passed it on", async () => {
  const shop = project({ "NOTES.txt": "Notes\n" });
  await shop.note("Note", "retryDelay doubles and checkStatus throws; see NOTES.txt and src/cli.py.");
  shop.git("branch", "own");
  shop.replace(FILE, "attempt: number", "attempt: Count");
  shop.commit("Name a type");
  shop.replace(FILE, "2 **", "3 **");
  shop.commit("Triple");
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.commit("Rename");
  shop.git("rm", "-q", "NOTES.txt");
  shop.commit("Drop the notes");
  shop.git("switch", "-q", "own");
  shop.replace(FILE, "{ sleep }", "{ sleep as wait }");
  shop.commit("Own work");
  shop.git("merge", "-q", "--no-commit", "main");
  shop.git("rm", "-q", "src/cli.py");
  shop.commit("Merge, and drop the command");
  const expected = {
    retryDelay: "Triple",
    checkStatus: "Rename",
    "NOTES.txt": "Drop the notes",
    "src/cli.py": "Merge, and drop the command",
  };
  expect(await blamed(shop, "Note")).toEqual(expected);
  shop.git("switch", "-q", "main");
  shop.git("merge", "-q", "--no-ff", "-m", "Merge back", "own");
  expect(await blamed(shop, "Note")).toEqual(expected);
});

test("neither a discarded branch nor a move is blamed", async () => {
  const shop = project();
  await shop.note("Note", "retryDelay doubles.");
  shop.git("switch", "-qc", "trial");
  shop.replace(FILE, "2 **", "4 **");
  shop.commit("Discarded");
  shop.git("switch", "-q", "main");
  shop.git("merge", "-q", "-s", "ours", "-m", "Merge", "trial");
  shop.git("mv", FILE, "src/retry.ts");
  shop.commit("Move");
  shop.replace("src/retry.ts", "2 **", "3 **");
  expect(await blamed(shop, "Note")).toEqual({ retryDelay: undefined });
  shop.commit("Triple");
  expect(await blamed(shop, "Note")).toEqual({ retryDelay: "Triple" });
});

const method = (name, body) => `    def ${name}(self):\n        ${body}\n\n`;
const NEXT = method("__next__", "raise EOFError()");
const STREAMS = {
  "io/reader.py": `class Other:\n${method("__next__", "return 1")}class _Reader(Base):\n${method("__init__", "self.size = 10")}${NEXT}`,
  "io/base.py": `class Base:\n${method("__init__", "pass")}`,
  "io/bar.py": `class Bar:\n${method("__init__", "pass")}${method("__next__", "return 2")}`,
};

test("a function that moved, and was removed later, is not blamed on the move", async () => {
  const code = "export function addJitter(ms) {\n  return ms;\n}\n";
  const shop = project({ "src/a.ts": `${code}export const other = 1;\n` });
  const id = await shop.note("Jitter", "addJitter spreads the load.");
  shop.write({ "src/a.ts": "export const other = 1;\n", "src/b.ts": `export const more = 2;\n${code}` });
  shop.commit("Split");
  const commitBlamed = async () => (await shop.json("recall", id)).stale.because[0].commit;
  shop.replace("src/b.ts", code, "");
  expect(await commitBlamed()).toBeUndefined();
  shop.commit("Drop the jitter");
  expect(await commitBlamed()).toContain("Drop the jitter");
});

test("a licence header does not make a new file pass for a deleted one", async () => {
  const header =
    "// Licensed under the Apache License, Version 2.0; you may not use this file except in compliance.\n";
  const shop = project({ "yaml.go": `${header}package doc\nfunc Yaml() {}\n` });
  await shop.note("Docs", "See yaml.go.");
  shop.git("rm", "-q", "yaml.go");
  shop.write({ "help.go": `${header}package cobra\nvar usage = 1\n` });
  expect(await shop.marks()).toEqual({ Docs: "gone yaml.go" });
});

test("a method is looked for in its class", async () => {
  const shop = project(STREAMS);
  await shop.note("Start", "`_Reader.__init__` sets a size.");
  await shop.note("End", "`_Reader.__next__` raises at the end.");
  shop.replace("io/bar.py", "pass", "self.size = 1");
  expect(await shop.marks()).toEqual({});
  shop.replace("io/reader.py", "10", "20");
  shop.replace("io/reader.py", NEXT, "");
  shop.commit("Stop raising");
  expect(await shop.marks()).toEqual({ Start: "changed __init__", End: "gone __next__" });
  expect(await findingsOf(shop, "End")).toMatchObject([{ path: "io/reader.py" }]);
  expect(await blamed(shop, "End")).toEqual({ __next__: "Stop raising" });
});

test("a method is not gone when it is inherited, or its class has moved or has a new name", async () => {
  const shop = project(STREAMS);
  await shop.note("End", "`_Reader.__next__` raises at the end.");
  shop.replace("io/reader.py", NEXT, "");
  shop.write({ "io/base.py": STREAMS["io/base.py"] + NEXT });
  expect(await shop.marks()).toEqual({});
  for (const name of ["_Reader", "Lines"]) {
    shop.write({ ...STREAMS, "io/reader.py": "x = 1\n", "io/lines.py": `class ${name}:\n${NEXT}` });
    expect(await shop.marks()).toEqual({});
  }
});

test("a file that got another extension is found, but an old neighbour is not taken for it", async () => {
  const shop = project({
    "docs/usage.rst": "Usage\n=====\n",
    "docs/faq.rst": "Asked\n",
    "docs/faq.txt": "Other\n",
  });
  await shop.note("Note", "See docs/usage.rst, docs/faq.rst and src/cli.py.");
  shop.git("rm", "-q", "docs/usage.rst", "docs/faq.rst", "src/cli.py");
  shop.write({ "docs/usage.md": "# How to use it\n", "src/cli.md": "Removed.\n" });
  shop.commit();
  expect(await shop.marks()).toEqual({
    Note: "gone docs/usage.rst → docs/usage.md, gone docs/faq.rst, gone src/cli.py",
  });
});

test("the lines shown are the function's own, with those that the note speaks of, and come once", async () => {
  const steps = (name) => Array.from({ length: 9 }, (_, i) => `    ${name}${i} = prepare(${i})\n`).join("");
  const pager = (name, shell) => `def run_pager(cmd):\n${steps(name)}    Popen(cmd, shell=${shell})\n`;
  const shop = project({ "pager.py": pager("a", "True") });
  await shop.note("Pager", "`run_pager` calls Popen with `shell=True`.");
  await shop.note("Cap", "retryDelay stops at 30000.");
  shop.write({ "pager.py": `def is_raw(cmd):\n${steps("a")}\n${pager("b", "False")}` });
  shop.replace(FILE, "30000", "9000");
  const [{ diff, line }] = await findingsOf(shop, "Pager");
  expect(diff).toContain("- Popen(cmd, shell=True)");
  expect(diff).toContain("+ Popen(cmd, shell=False)");
  expect(diff).not.toContain("is_raw");
  expect(line).toBe(13);
  expect((await findingsOf(shop, "Cap")).map(({ ref, diff }) => [ref, diff?.includes("9000")])).toEqual([
    ["30000", true],
    ["retryDelay", undefined],
  ]);
});

test("a quoted message is marked when its punctuation changes, and may be in brackets", async () => {
  const shop = project({
    "errors.py": 'def fail(name):\n    warn(f"No such flag: {name}")\n    warn(f"(Close matches: {near})")\n',
  });
  await shop.note("Flag", 'It says "No such flag: {name}".');
  await shop.note("Hint", 'It adds "(Close matches: {near})".');
  shop.replace("errors.py", 'f"No such flag: {name}"', "\n        'No such flag: '\n        f'{name}'\n    ");
  expect(await shop.marks()).toEqual({});
  shop.write({ "errors.py": 'def fail(name):\n    warn(f"No such flag {name!r}.")\n' });
  expect(await shop.marks()).toEqual({
    Flag: "changed No such flag: {name}",
    Hint: "gone (Close matches: {near})",
  });
});

import { expect, test } from "bun:test";
import { join } from "node:path";
import { hooksOn } from "../support/agents.js";
import { project } from "../support/checkouts.js";
import { openStore } from "../support/inkwell.js";
import { commandStore, folderOf } from "../support/transfer.js";

const titles = ({ notes }) => notes.map(({ title }) => title);
const contextOf = (output) => output?.hookSpecificOutput.additionalContext;

async function storeOf(notes) {
  const store = await openStore();
  for (const [title, content] of Object.entries(notes)) await store.note(title, content, { force: true });
  return store;
}

const SUBJECTS = {
  "Invoice export quotes leading zeros": "The ledger import strips zeros from unquoted invoice numbers.",
  "Thumbnail workers need libvips": "Without libvips the thumbnail queue stalls silently.",
  "Staging Postgres listens on 5433": "5432 belongs to the pooler.",
};

test("a plan brings a note for each of its subjects", async () => {
  const store = await storeOf(SUBJECTS);
  const filler = (step) =>
    `Step ${step}: tidy whatever else comes up along the way, and keep each change small.\n`;
  const prompt = [
    ...[1, 2, 3].map(filler),
    "Change the invoice export, which quotes leading zeros for the ledger import.\n",
    ...Array.from({ length: 30 }, (_, i) => filler(i)),
    "Then find out why the thumbnail queue stalls on workers without libvips.\n",
    ...Array.from({ length: 20 }, (_, i) => filler(i)),
  ].join("\n");
  expect(titles(await store.call("relevant", { prompt })).sort()).toEqual(Object.keys(SUBJECTS).slice(0, 2));
});

test("a short follow-up belongs to the task under way", async () => {
  const store = await storeOf(SUBJECTS);
  const after = async (first) => {
    const { task } = await store.call("relevant", { prompt: first });
    return titles(await store.call("relevant", { prompt: "and what about the zeros?", task }));
  };
  const rework = (what) => `Today I would like us to rework how the nightly ${what} gets its data`;
  expect(await after(rework("ledger job"))).toEqual(["Invoice export quotes leading zeros"]);
  expect(await after(rework("thumbnail job"))).toEqual([]);
});

test("the parts of a decision come together, and a long note gives the passage that bears", async () => {
  const padding = (word) => `The ${word} section has nothing to add here. `.repeat(60);
  const store = await storeOf({
    ...SUBJECTS,
    "Refunds are exempt from quoting":
      "Refund numbers go to the ledger import unquoted. See [[Invoice export quotes leading zeros]].",
    Runbook: `${padding("first")}Rotate the signing certificate with vaultctl.\n${padding("last")}`,
  });
  expect(
    titles(await store.call("relevant", { prompt: "Why does invoice export quote leading zeros?" })),
  ).toEqual(["Invoice export quotes leading zeros", "Refunds are exempt from quoting"]);
  const { notes } = await store.call("relevant", { prompt: "How do I rotate the signing certificate?" });
  expect(notes).toMatchObject([{ complete: false, text: expect.stringContaining("with vaultctl") }]);
  expect(notes[0].text.length).toBeLessThan(1200);
});

test("a note is left out rather than cut to make room", async () => {
  const body = (word) => `${word} `.repeat(400).trim();
  const files = Object.fromEntries(
    ["alpha", "gamma", "delta"].map((word) => [`${word}.md`, `---\nresource: src/a.ts\n---\n${body(word)}`]),
  );
  const { notes } = await commandStore(files).json("relevant", "--resource", "src/a.ts");
  expect(notes.map(({ text, complete }) => [text.length, complete])).toEqual([[body("alpha").length, true]]);
});

test.each([
  ["Read", (file_path) => ({ file_path })],
  ["Bash", (path) => ({ command: `cd . && sed -n '1,40p' "${path}" | head` })],
])("a file's notes come when %s first reads it", async (tool_name, inputFor) => {
  const shop = project();
  await shop.note("Waiting stops growing", "`retryDelay` stays under the lock's limit.");
  const hooks = hooksOn(shop.args, { cwd: shop.root });
  const read = async (path) =>
    contextOf(await hooks.send("PostToolUse", { tool_name, tool_input: inputFor(join(shop.root, path)) }));
  expect(await read("src/cli.py")).toBeUndefined();
  expect(await read("src/net/retry.ts")).toMatch(/you are reading.*unhelpful.*\n> `retryDelay` stays under/s);
  expect(await read("src/net/retry.ts")).toBeUndefined();
  expect(await hooks.edit(join(shop.root, "src/net/retry.ts"))).toBeUndefined();
});

test("of a file with many notes, some lines bring those about them", async () => {
  const names = ["loadUser", "saveOrder", "sendMail", "dropCache"];
  const shop = project({
    "src/all.ts": names.map((name) => `export function ${name}() {\n  return 1;\n}\n`).join(""),
  });
  for (const name of names) await shop.note(`On ${name}`, `\`${name}\` is called by the batch.`, "--force");
  const hooks = hooksOn(shop.args, { cwd: shop.root });
  const read = async (lines) => {
    const tool_input = { file_path: join(shop.root, "src/all.ts"), ...lines };
    return contextOf(await hooks.send("PostToolUse", { tool_name: "Read", tool_input })).match(
      /(?<=> On )\w+/g,
    );
  };
  expect(await read({ offset: 4, limit: 3 })).toEqual(["saveOrder"]);
  expect((await read()).sort()).toEqual(["dropCache", "loadUser", "sendMail"]);
});

test("a conversation has a budget, which compaction renews", async () => {
  const words = ["amber", "basalt", "cobalt", "dolomite", "emerald", "flint", "garnet", "halite", "iolite"];
  const text = (word) =>
    `---\ntitle: The ${word} ${word}ium ${word}ate rule\nresource: ${word}.ts\n---\n${"Keep it so. ".repeat(190)}`;
  const store = commandStore(Object.fromEntries(words.map((word) => [`${word}.md`, text(word)])));
  const cwd = folderOf({});
  const hooks = hooksOn(store.args, { cwd });
  const ask = (word) => hooks.prompt(`The ${word} ${word}ium ${word}ate rule`);
  const told = await Array.fromAsync(words, ask);
  expect(told.join("").length).toBeLessThan(15_000);
  expect(told.findLast(Boolean)).toStartWith("Inkwell brings no more notes");
  await hooks.start("compact");
  expect(await ask(words.at(-1))).toContain("Keep it so.");
});

test("a note that an agent found of no use waits for a person, and is unchanged", async () => {
  const store = await storeOf(SUBJECTS);
  const [entry_id] = Object.keys(SUBJECTS);
  const { version } = await store.call("recall", { entry_id });
  const flagged = async () => JSON.stringify(await store.call("doctor", { kind: "unhelpful" }));
  for (const reason of ["Not about PDFs", undefined])
    expect(await store.call("review", { entry_id, verdict: "unhelpful", reason })).toMatchObject({
      action: "flagged",
      version,
    });
  expect(await flagged()).toContain("of no use 2 times; Not about PDFs");
  await store.call("review", { entry_id, verdict: "confirm" });
  expect(await flagged()).not.toContain("of no use");
});

import { expect, test } from "bun:test";
import { openStore } from "../support/inkwell.js";
import { entryFile, titlesOf } from "../support/repositories.js";

const NOTES = {
  Upload: "KeyError: 'customer_id' comes from rows that lack a customer.",
  Cookies: "Browsers cap Max-Age at 400 days, and warn about anything greater.",
  Pricing: "I found that /pricing/ returns 404 with the slash.",
  Modules: "The module left-pad was not found until we cleared the cache.",
  Heap: "Starting the jar runs out of memory without a larger heap.",
  Warnings: "Compiler warnings fail it, through -Werror and -Xlint:all.",
  Schema: "A null email violates the constraint on users.",
  "Redis pool": "The redis pool has 20 connections.",
  "Postgres pool": "The postgres pool has 40 connections.",
};
const files = Object.fromEntries(Object.entries(NOTES).map(([title, body]) => [`${title}.md`, body]));

test("a pasted error or command is never read as operators", async () => {
  const { call } = await openStore({ files });
  for (const [query, title] of [
    [`File "/srv/shop/upload.py", line 41\nKeyError: 'customer_id'`, "Upload"],
    [`File "/srv/shop/upload.py", line 41 KeyError: 'customer_id'`, "Upload"],
    ["Error: Max-Age SHOULD NOT be greater than 400 days", "Cookies"],
    ["Max-Age SHOULD NOT be greater than 400 days", "Cookies"],
    ["curl -I /pricing/ returns 404", "Pricing"],
    ['Cannot find module "left-pad/index.js"', "Modules"],
    ["why does /pricing/ fail with -I?", "Pricing"],
    ["why do we use -Werror", "Warnings"],
    ["what does -Werror do here", "Warnings"],
    ["explain -Xlint:all", "Warnings"],
    ["our -Werror flag", "Warnings"],
    ["it does not compile with -werror", "Warnings"],
    ["java -jar app.jar out of memory", "Heap"],
    ['column "email_address" violates NOT NULL constraint', "Schema"],
    ["SELECT * FROM users WHERE email IS NULL AND active", "Schema"],
  ]) {
    const { results, removed_by_operators } = await call("search", { query });
    expect([query, results[0]?.title, removed_by_operators]).toEqual([query, title, undefined]);
  }
});

test("operators that were meant hold, and the reply says what they removed", async () => {
  const { call } = await openStore({ files });
  for (const query of [
    "pool -redis",
    "-redis pool",
    "pool NOT redis",
    '"postgres pool"',
    "cannot get pool connections -redis",
  ]) {
    const found = await call("search", { query });
    expect([query, titlesOf(found), found.removed_by_operators]).toEqual([query, ["Postgres pool"], 1]);
  }
});

test("a sentence whose quoted words are in no entry is searched without the quotes", async () => {
  const { call } = await openStore({ files });
  const found = await call("search", { query: 'how big is the "pool of postgres" here' });
  expect([found.results[0].title, found.corrected_query]).toEqual([
    "Postgres pool",
    "how big is the pool of postgres here",
  ]);
});

test("a quoted word in a sentence does not cost the best hit", async () => {
  const { call } = await openStore({ files });
  const found = await call("search", { query: 'why does starting the jar run out of memory in the "cache"' });
  expect(found.results[0].title).toBe("Heap");
});

test("no match comes with a warning where the request itself is the cause", async () => {
  const { call } = await openStore({ files });
  const warningOn = async (request) => (await call("search", { query: "postgres pool", ...request })).warning;
  expect(await warningOn({ query: 'the "pool of postgres" size' })).toContain("Quotes");
  expect(await warningOn({ query: "explain -Werror" })).toContain("leading -");
  expect(await warningOn({ entry_type: "procedures" })).toContain("entry_type");
  expect(await warningOn({ tags: ["postgress"] })).toContain("tags");
  expect([await warningOn({}), await warningOn({ query: "zirconia" })]).toEqual([undefined, undefined]);
});

test("without a limit, hits far behind are left out; a budget covers the whole reply and drops no hit", async () => {
  const filler = (i) => `The "deploy" of service ${i} is described here.\n`.repeat(30);
  const many = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`n${i}.md`, filler(i)]));
  const { call } = await openStore({
    files: { ...many, "VPN timeout.md": "A deploy gets a timeout without the VPN." },
  });
  const query = "deploy timeout VPN";
  expect((await call("search", { query })).count).toBeLessThan(6);
  for (const max_tokens of [900, 1500]) {
    const found = await call("search", { query, limit: 10, max_tokens });
    expect(found.count).toBe(10);
    expect(JSON.stringify(found).length).toBeLessThan(4 * max_tokens);
  }
  expect((await call("search", { query, limit: 10, max_tokens: 10 })).count).toBe(10);
});

test("the brief shows ids as unique prefixes, which work in calls and in links", async () => {
  const ids = ["3f6c1a52-9d0e", "3f6c1a52-9a00", "77aa1a52-9d0e"].map(
    (start) => `${start}-4b7a-8c21-5e4f7a9b0c13`,
  );
  const titles = ["Fonts", "Taxes", "Queues"];
  const { call, note } = await openStore({
    files: Object.fromEntries(
      ids.map((id, i) => [`${i}.md`, entryFile({ id, title: titles[i] }, titles[i])]),
    ),
  });
  const shown = (await call("brief")).text.match(/(?<=\()[\w-]+(?=\))/g).sort();
  expect(shown).toEqual(["3f6c1a52-9a", "3f6c1a52-9d", "77aa1a52"]);
  expect((await call("search", { query: "Fonts" })).results).toMatchObject([
    { id: ids[0], short_id: "3f6c1a52-9d" },
  ]);
  const { id: entry_id } = await note("Workers", "See [this](kb://77aa1a52#derived).");
  expect((await call("recall", { entry_id })).content).toContain(`kb://${ids[2]}#derived`);
});

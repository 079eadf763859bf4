import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "../../src/base/tokens.ts";
import { Past, Repository } from "../../src/past/index.ts";
import { hooksOn } from "../support/agents.js";
import { worktreeOf } from "../support/checkouts.js";
import { afterTest, BINARY, connect, DENO, eventually, run, tempFolder } from "../support/inkwell.js";
import { excerptsOf, QUESTION, RETRIES, withPast } from "./scene.js";
import { WRITERS } from "./transcripts.js";

const day = (date) => ({ time: Date.parse(date) });

test("a commit message answers with no consent and nothing stored, and recall has its files", async () => {
  const shop = await withPast({ consents: false });
  shop.replace("config/db.yml", "pool: 20", "pool: 12");
  shop.commit(
    "Shrink the staging pool\n\nThe pooler allows only twelve connections.\n\nSigned-off-by: A <a@example.com>",
  );
  const { call } = await shop.agent();
  const found = await call("search", { query: "why twelve pooler connections" });
  expect(found).toMatchObject({ count: 0, match: "weak" });
  expect(found.past).toEqual([
    {
      ref: `commit:${shop.git("rev-parse", "HEAD").slice(0, 10)}`,
      kind: "commit",
      date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      excerpt: "Shrink the staging pool\nThe pooler allows only twelve connections.",
    },
  ]);
  expect((await call("recall", { entry_id: found.past[0].ref })).content).toMatch(
    /Signed-off-by.*M config\/db.yml$/s,
  );
  for (const length of [7, 40]) {
    const entry_id = `commit:${shop.git("rev-parse", "HEAD").slice(0, length)}`;
    expect((await call("recall", { entry_id })).id).toBe(found.past[0].ref);
  }
  expect(await call("search", { query: "walrus migration season" })).toMatchObject({ match: "none" });
  expect([(await call("list")).total, (await call("stats")).total]).toEqual([0, 0]);

  shop.git("commit", "-q", "--amend", "-m", "Shrink the pool for the walrus migration season");
  expect(excerptsOf(await call("search", { query: "walrus migration season" }))).toContain("walrus");
  expect((await call("search", { query: "twelve pooler connections" })).past).toBeUndefined();
});

test.each(Object.keys(WRITERS))("an excerpt from %s shows how the matter ended", async (client) => {
  const shop = await withPast();
  shop.talk(RETRIES, { client });
  const { past } = await shop.json("search", QUESTION);
  expect(past).toHaveLength(1);
  expect(past[0].excerpt).toMatch(/Seven fit.*exactly 7/s);
  expect(past[0].excerpt).not.toContain("5 attempts");
  expect((await shop.json("recall", past[0].ref)).content).toMatch(/429s.*5 attempts.*Seven fit.*exactly 7/s);
});

test("a matter ends where the conversation turns to something else", async () => {
  const shop = await withPast();
  const other = (subject) => [
    ["person", `Please write documentation covering ${subject} colours, fonts, spacing.`],
    ["agent", "Written."],
  ];
  shop.talk([...RETRIES, ...other("invoice"), ...other("banner"), ["person", "Deploy the walrus"]]);
  expect(excerptsOf(await shop.json("search", QUESTION))).toEndWith("exactly 7 attempts.\n[…]");
});

const by = (...texts) => texts.map((text, i) => [i % 2 ? "agent" : "person", text]);
const THUMBNAILS = ["What format should thumbnails be stored in?", "Thumbnails will be stored as WebP."];
const ASIDES = [
  "Also fix the typo in the README",
  "Fixed.",
  "Bump the version",
  "Done.",
  "Push the branch",
  "Pushed.",
];

test.each([
  [
    "a second correction",
    by(
      "What about the flaky webhook test?",
      "I will skip it.",
      "No, do not",
      "Then I will add retries.",
      "No, freeze the clock.",
      "Frozen.",
    ),
    /freeze the clock.\nAgent: Frozen.$/,
    /skip it|add retries/,
  ],
  ["an answer that the person moved on from", by(...THUMBNAILS, ...ASIDES), /stored as WebP/, /Push/],
  [
    "a correction after other work",
    by(...THUMBNAILS, ...ASIDES, "Actually scrap WebP. Go with JPEG.", "Changed."),
    /Go with JPEG/,
    /Push/,
  ],
])("an excerpt has %s", async (_, messages, shown, hidden) => {
  const shop = await withPast();
  shop.talk(messages);
  const excerpts = excerptsOf(await shop.json("search", messages[0][1]));
  expect([shown.test(excerpts), hidden.test(excerpts), excerpts]).toEqual([true, false, excerpts]);
});

test("a revert leads the commit that it undid, even in a clone without trees", async () => {
  const shop = await withPast();
  shop.write({ "tiles.txt": "mmap" });
  shop.commit("Use a mapped reader\n\nLoading geo tiles at startup was slow.");
  shop.git("revert", "--no-edit", "HEAD");
  const clone = shop.clone("--filter=tree:0");
  const { past } = await clone.json("search", "loading geo tiles slow");
  expect(past.map(({ excerpt }) => excerpt.slice(0, 9))).toEqual(['Revert "U', "REVERTED "]);
  expect((await clone.json("recall", past[1].ref)).content).toContain("startup was slow");
});

test("repeats do not crowd out the latest word, and dates and the project's own name are heeded", async () => {
  const shop = await withPast();
  for (const n of [1, 2, 3, 4])
    shop.talk(by(`The database pool size is 20, for app ${n}.`), day(`2026-09-0${n}`));
  shop.talk(by("Drop the database pool to 5 connections from today."), day("2026-12-01"));
  const dates = async (...flags) =>
    (await shop.json("search", "database pool size", ...flags)).past.map(({ date }) => date);
  expect(await dates()).toContain("2026-12-01");
  expect(await dates("--past", "--since", "2026-10-01")).toEqual(["2026-12-01"]);
  await shop.note("Lunch", "At noon.");
  const { call } = await shop.agent();
  expect((await call("search", { query: "database pool size", project: "Shop" })).past).toHaveLength(3);
});

test("a later change of mind leads, though it has none of the question's words", async () => {
  const shop = await withPast();
  const settled = "Settled: parse_quantity takes binary suffixes for memory and disk.";
  shop.talk(
    [
      ["person", "Pods get killed after the migration."],
      ["agent", settled],
    ],
    day("2026-01-05"),
  );
  shop.talk(
    [["person", "Amend parse_quantity: disk takes decimal suffixes, memory stays binary."]],
    day("2026-03-01"),
  );
  shop.talk([["person", "Make the banner on the login page blue."]], day("2026-04-01"));
  const { past } = await shop.json("search", "pods killed after migration");
  expect(past.map(({ date }) => date)).toEqual(["2026-03-01", "2026-01-05"]);
});

test("the past comes where no entry answers well, or as past says", async () => {
  const shop = await withPast();
  shop.talk(RETRIES);
  const { call, note, refusal } = await shop.agent();
  const hasPast = async (more) => "past" in (await call("search", { query: QUESTION, ...more }));
  expect([await hasPast(), await hasPast({ past: false }), await hasPast({ tags: ["x"] })]).toEqual([
    true,
    false,
    false,
  ]);
  await note("The upstream retry budget", "More brings 429s.");
  expect([await hasPast(), await hasPast({ past: "true" })]).toEqual([false, true]);
  expect((await refusal("search", { query: "x", past: "maybe" })).error).toContain("past cannot be");
  expect((await shop.at(tempFolder()).json("search", "x", "--past")).warning).toContain("no git checkout");
});

test("a reply keeps to its budget, with at most three excerpts and its best entry whole", async () => {
  const shop = await withPast();
  for (let i = 0; i < 6; i++) {
    shop.talk([
      ["person", `Walrus ${i} feeds on "clams". ${'Ein "langer" Satz, 日本語.\n'.repeat(200)}`],
      ["agent", "Noted. ".repeat(900)],
    ]);
    await shop.note(`Walrus ${i}`, `It sleeps. ${"On the ice. ".repeat(40)}`);
  }
  const { call } = await shop.agent();
  for (const max_tokens of [300, 800, 1500, 5000]) {
    const reply = await call("search", { query: "walrus clams", past: true, max_tokens });
    expect(countTokens(JSON.stringify(reply))).toBeLessThanOrEqual(max_tokens);
    expect([reply.past.length <= 3, reply.count]).toEqual([true, reply.results.length]);
    if (max_tokens >= 800) expect(reply.results[0].complete).toBe(true);
  }
  expect((await call("search", { query: "walrus clams", past: true, limit: 6, max_tokens: 900 })).count).toBe(
    6,
  );
});

test("subfolders and worktrees count, and a fork's copies count once", async () => {
  const shop = await withPast();
  const other = worktreeOf(shop);
  const { path } = shop.talk([["person", "The walrus needs clams."]], { folder: join(shop.root, "src") });
  await Bun.write(path.replace(".jsonl", "-fork.jsonl"), Bun.file(path));
  shop.talk([["person", "The walrus needs ice."]], { folder: other.root });
  mkdirSync(`${shop.root}-2`);
  shop.talk([["person", "The walrus needs secrets."]], { folder: `${shop.root}-2` });
  for (const checkout of [shop, other])
    expect(
      excerptsOf(await checkout.json("search", "walrus needs"))
        .split("\n")
        .sort(),
    ).toEqual(["User: The walrus needs clams.", "User: The walrus needs ice."]);
});

test("a server keeps up with a conversation as it grows, past broken lines", async () => {
  const shop = await withPast();
  const { session, path } = shop.talk(RETRIES);
  const { call } = await shop.agent();
  expect((await call("search", { query: "walrus clams" })).past).toBeUndefined();
  appendFileSync(path, '{"type": "us\n{"type": "from-the-future"}\n');
  shop.talk([["person", "The walrus needs clams."]], { session });
  expect(excerptsOf(await call("search", { query: "walrus clams" }))).toContain("needs clams");
  expect(await shop.json("conversations", "status")).toMatchObject({
    enabled: true,
    conversations: 1,
    skipped_records: 2,
  });
});

test("a question that comes while the commits are read leaves none of them out", async () => {
  const shop = await withPast({ consents: false });
  const commit = (i) =>
    `commit refs/heads/main\ncommitter A <a@example.com> ${1e9 + i} +0000\ndata <<END\nFeed walrus w${i}x\nEND\n`;
  const input = Array.from({ length: 4100 }, (_, i) => commit(i)).join("");
  execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd: shop.root, input });
  const options = { dataPath: shop.data, longLived: true, log: console.error };
  const { timeline } = new Past(Repository.around(shop.root), options);
  afterTest(() => timeline.close());
  while (!(await timeline.index(1))) expect(timeline.pending).toBeGreaterThan(0);
  expect([(await timeline.index()).documents.size, timeline.pending]).toEqual([4100, 0]);
});

test("a search is answered though the cache cannot be written", async () => {
  const shop = await withPast();
  shop.talk(RETRIES);
  rmSync(join(shop.home, ".cache"), { recursive: true, force: true });
  await Bun.write(join(shop.home, ".cache/inkwell/past"), "A file.");
  expect(excerptsOf(await shop.json("search", QUESTION))).toContain("Seven");
});

test("the binary finds the past by meaning, and says what it has yet to index", async () => {
  const shop = await withPast();
  shop.talk([["person", "Change the automobile's oil and tyres every spring."]]);
  for (let i = 0; i < 12; i++)
    shop.talk([["person", `Invoice ${i} is late. ${"The ledger has it. ".repeat(60)}`]]);
  const options = { cwd: shop.root, env: shop.env };
  const first = await run(["search", "car maintenance", "--json", "--data-path", shop.data], options);
  expect(JSON.parse(first.stdout).pending_past).toBe(13);
  const { call } = await connect(["--data-path", shop.data], options);
  await eventually(async () => {
    const reply = await call("search", { query: "car maintenance" });
    expect([reply.pending_past, reply.past[0].excerpt]).toEqual([
      undefined,
      expect.stringContaining("automobile"),
    ]);
  });
});

test.each([
  ["Bun", [BINARY]],
  ["Deno", DENO],
])("the command prints it under %s", async (_, command) => {
  const shop = await withPast();
  shop.talk(RETRIES, { client: "opencode" });
  const env = { ...shop.env, DENO_DIR: join(shop.home, "deno") };
  const { stdout } = await shop.command(["search", QUESTION], { command, env });
  expect(stdout).toMatch(
    /^From the past conversation:\w{10} · 2026-06-01 · unchecked\n {2}User: The upstream/,
  );
});

test("the prompt hook brings one excerpt once, never of its own conversation, nor where a note answers", async () => {
  const shop = await withPast();
  const { session } = shop.talk(RETRIES);
  const agent = await connect(shop.args, { cwd: shop.root, env: shop.env });
  await agent.call("search", { query: QUESTION });
  const hooksIn = (session) => hooksOn(shop.args, { cwd: shop.root, env: shop.env, session });
  const hooks = hooksIn("new");
  expect(await hooks.prompt(QUESTION)).toMatch(
    /unchecked history.*\n> 2026-06-01, conversation:\w+.*> Agent: .*exactly 7/s,
  );
  expect(await hooks.prompt(QUESTION)).toBeUndefined();
  expect(
    await hooksIn("another").prompt("the budget of the marketing team for walrus posters"),
  ).toBeUndefined();

  const own = hooksIn(session);
  expect(await own.prompt(QUESTION)).toBeUndefined();
  await own.tool("mcp__inkwell__search", { query: QUESTION });
  expect((await agent.call("search", { query: QUESTION })).past).toBeUndefined();

  await agent.note("The upstream retry budget", "More than 7 brings 429s.");
  expect(await hooksIn("third").prompt(QUESTION)).not.toContain("history");
});

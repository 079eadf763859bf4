import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { open } from "../../src/index.ts";
import { checkoutAt, gitThatFirst, marksIn, project } from "../support/checkouts.js";
import { serve } from "../support/http.js";
import { BINARY, expectDeclaredResult, openStore, tempFolder } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const FILE = "src/net/retry.ts";
const SOURCES = { ".inkwell/config.json": '{"sources": ["AGENTS.md", "docs/*.md"]}' };
const POOL =
  "class Pool:\n    def acquire(self):\n        return 1\n\nclass Lock:\n    def acquire(self):\n        return 2\n";
const CLONES = {
  shallow: ["--depth", "1"],
  blobless: ["--filter=blob:none"],
  treeless: ["--filter=tree:0"],
};

async function inProcess(cwd, use, options) {
  const memory = await open({ cwd, dataPath: tempFolder(), embeddingProvider: "none", ...options });
  return use(memory).finally(() => memory.close());
}

/** The result of `check` on a store, an empty one by default, in short. */
async function checkOf({ root }, options) {
  const result = await inProcess(root, (memory) => memory.check(), options);
  expectDeclaredResult("check", result);
  const { success, stale, unchecked = [], unread = [] } = result;
  const faults = [
    ...stale.map(({ title }) => `stale ${title}`),
    ...unchecked.map(({ title, reason }) => `${reason} ${title}`),
    ...unread.map(({ reason }) => `unread ${reason}`),
    ...["damaged", "private"].filter((kind) => result[kind]),
  ];
  expect(success).toBe(faults.length === 0);
  return faults;
}

/** A project whose `.inkwell/` has recorded notes, a hand-written one, and a source with some history. */
async function team() {
  const shop = project({
    ...SOURCES,
    "AGENTS.md": "Run `scripts/lint.sh`, then `npm run build`. Mind `MAX_ATTEMPTS`.\n",
    "scripts/lint.sh": "echo lint\n",
    "pool.py": POOL,
    "web/index.ts": "export const web = 1;\n",
    ".inkwell/entries/Plans.md": "It calls plan_only.\n",
  });
  shop.write({ "src/jitter.ts": "export const addJitter = (ms) => ms / 2;\n" });
  await inProcess(shop.root, async (memory) => {
    const notes = {
      Status: "checkStatus in retry.ts throws.",
      Delay: "retryDelay doubles.",
      Jitter: "addJitter halves it, and was not committed yet.",
      Pool: "`Pool.acquire` blocks.",
      Page: "The page starts in index.ts.",
      Prose: 'Ask in "the ops channel" before you run `terraform`.',
    };
    for (const [title, content] of Object.entries(notes))
      await memory.remember({ title, content, entry_type: "note", project: ".", force: true });
  });
  shop.commit();
  shop.replace("AGENTS.md", ".\n", ".\n\nKeep commits small.\n");
  shop.replace(FILE, "2 **", "3 **");
  shop.write({ "api/index.ts": "export const api = 1;\n" });
  shop.commit();
  return shop;
}

test.each(Object.keys(CLONES))(
  "a %s clone passes while all is well, and never once a note is stale",
  async (kind) => {
    const shop = await team();
    const lacks = kind === "shallow" ? "shallow_clone" : "partial_clone";
    const after = async (change) => {
      change();
      shop.commit();
      const clone = shop.clone(...CLONES[kind]);
      const packs = () => readdirSync(join(clone.root, ".git/objects/pack"));
      const before = packs();
      const faults = await checkOf(clone);
      expect(packs()).toEqual(before);
      shop.git("reset", "-q", "--hard", "HEAD~");
      return faults;
    };
    expect(await after(() => shop.write({ "other.ts": "1" }))).toEqual([]);
    expect(await after(() => shop.replace(FILE, "checkStatus", "assertOk"))).toEqual(["stale Status"]);
    expect(await after(() => shop.git("rm", "-q", "src/jitter.ts"))).toEqual(["stale Jitter"]);
    expect(await after(() => shop.git("rm", "-q", "scripts/lint.sh"))).toEqual(["stale AGENTS"]);
    // Only the old code shows that these were ever there, or that what is left is a namesake.
    expect(await after(() => shop.replace("src/net/retry.ts", "MAX_ATTEMPTS", "TRIES"))).toEqual([
      `${lacks} AGENTS`,
    ]);
    expect(await after(() => shop.replace("src/cli.py", "plan_only", "plan"))).toEqual([`${lacks} Plans`]);
    expect(
      await after(() => shop.replace("pool.py", "Pool:\n    def acquire", "Pool:\n    def take")),
    ).toEqual([`${lacks} Pool`]);
    expect(await after(() => shop.git("rm", "-q", "web/index.ts"))).toEqual([`${lacks} Page`]);
  },
);

test("a shallow clone cannot tell whether the code of a note from elsewhere has arrived, until it is deepened", async () => {
  const shop = project();
  shop.write({ "src/jitter.ts": "export const addJitter = (ms) => ms / 2;\n" });
  await shop.note("Jitter", "addJitter halves it.");
  shop.commit();
  shop.git("rm", "-q", "src/jitter.ts");
  shop.commit();
  const clone = shop.clone("--depth", "1");
  const agent = await clone.agent();
  expect(await agent.settled("recall", { entry_id: "Jitter" })).toMatchObject({ unchecked: "shallow_clone" });
  const { status, stdout } = await clone.command(["check", "--github"]);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/^::error .*Jitter.*addJitter.*fetch-depth: 0/),
  ]);
  clone.git("fetch", "-q", "--unshallow");
  expect(marksIn(await agent.settled("list"))).toEqual({ Jitter: "gone addJitter" });
});

test("a shallow clone under another address still judges its notes, and a dismissal counts there", async () => {
  const shop = await team();
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.git("rm", "-q", "scripts/lint.sh");
  shop.write({ ".inkwell/dismissed.txt": "AGENTS.md: gone: scripts/lint.sh\n" });
  shop.commit();
  const fork = shop.clone("--depth", "1");
  fork.git("remote", "set-url", "origin", "https://example.com/me/fork.git");
  expect(await checkOf(fork)).toEqual(["stale Status"]);
});

test("a sparse checkout judges the files that git has, and fails for the rest", async () => {
  const shop = await team();
  shop.write({ "docs/rules.md": "Be kind.\n" });
  await shop.note("Sleep", "It waits.", "--resource", "src/net/sleep.ts", "--project", ".");
  shop.commit();
  const sparseClone = (flags, ...folders) => {
    const clone = shop.clone("--sparse", ...flags);
    clone.git("sparse-checkout", "set", ...folders);
    return clone;
  };
  expect(await checkOf(sparseClone([], ".inkwell", "docs"))).toEqual([]);
  expect(await checkOf(sparseClone([], ".inkwell"))).toEqual(["unread sparse_checkout"]);
  expect(await checkOf(sparseClone([], "src"))).toEqual(["unread sparse_checkout"]);
  expect(await checkOf(sparseClone(CLONES.blobless, ".inkwell", "docs"))).toEqual(
    expect.arrayContaining(["partial_clone Delay", "partial_clone Status"]),
  );
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.commit();
  expect(await checkOf(sparseClone([], ".inkwell", "docs"))).toEqual(["stale Status"]);
});

test("whichever git command fails, check fails with it, and nothing of that is kept", async () => {
  const shop = await team();
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.replace(FILE, "MAX_ATTEMPTS", "TRIES");
  shop.git("rm", "-q", "scripts/lint.sh");
  shop.commit();
  for (const command of ["status", "rev-list", "rev-parse", "cat-file", "log", "blame", "config"]) {
    const git = gitThatFirst(`[ "$3" = ${command} ] && echo "fatal: broken" >&2 && exit 128`);
    const env = { ...git.env, XDG_CACHE_HOME: tempFolder() };
    const agent = await checkoutAt(shop.root, shop.args, shop.data, env).agent();
    git.on();
    const { success, unchecked } = await agent.call("check");
    expect([success, unchecked[0].reason, unchecked[0].detail]).toEqual([
      false,
      "git_failed",
      expect.stringContaining(`git ${command} failed (broken)`),
    ]);
    if (command === "blame")
      expect((await agent.refusal("review", { entry_id: "AGENTS.md", verdict: "confirm" })).error).toContain(
        "broken",
      );
    git.off();
    const mended = await agent.call("check");
    expect([mended.stale.map(({ title }) => title), mended.unchecked]).toEqual([
      ["AGENTS", "Status"],
      undefined,
    ]);
    await agent.close();
  }
});

test.each([
  ["is missing", () => ({ PATH: tempFolder() }), "not on the PATH"],
  ["refuses the folder", () => ({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }), "--add safe.directory"],
  ["is killed", (git = gitThatFirst("kill $$")) => git.on() ?? git.env, "git was stopped"],
])("where git %s, no reply shows a note as current", async (_, envOf, cause) => {
  const shop = project();
  await shop.note("Delay", "retryDelay doubles.");
  await shop.note("Lunch", "It is at noon.");
  const broken = checkoutAt(shop.root, shop.args, shop.data, { ...envOf(), GITHUB_ACTIONS: "" });
  expect(await broken.command(["check"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(cause),
  });
  expect((await broken.json("search", "doubles")).results).toMatchObject([{ unchecked: "git_failed" }]);
  expect(await broken.json("recall", "Lunch")).not.toHaveProperty("unchecked");
  for (const words of [["list", "--stale"], ["doctor"]])
    expect((await broken.command(words)).stdout).toContain("Not checked against the code: 1 entry");
  expect((await broken.json("review", "Delay", "confirm")).warnings.join()).toContain("not renewed");
});

test("a setting that breaks git blame does not hide a stale line", async () => {
  const shop = await team();
  shop.git("config", "blame.ignoreRevsFile", "absent");
  shop.git("rm", "-q", "scripts/lint.sh");
  expect(await checkOf(shop)).toEqual(["stale AGENTS"]);
});

const linkAway = (path) => (shop) => {
  const target = join(tempFolder(), "target");
  execFileSync("mv", [join(shop.root, path), target]);
  symlinkSync(target, join(shop.root, path));
};
const write = (files) => (shop) => shop.write(files);

test.each([
  ["a damaged config", write({ ".inkwell/config.json": "{" }), "unread config"],
  ["a config that is a link", linkAway(".inkwell/config.json"), "unread config"],
  ["a folder that is a link", linkAway(".inkwell"), "unread folder"],
  ["a huge entry", write({ ".inkwell/entries/big.md": "x".repeat(3e6) }), "unread file"],
  ["broken frontmatter", write({ ".inkwell/entries/a.md": "---\ntitle: [\n---\nText\n" }), "damaged"],
  ["conflict markers", write({ "AGENTS.md": "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n" }), "damaged"],
  [
    "a retired private entry",
    write({ ".inkwell/entries/a.md": entryFile({ private: true, deprecated: "Old" }, "x") }),
    "private",
  ],
  ["code that became a link", linkAway(FILE), "unreadable Delay"],
  ["code that became huge", write({ [FILE]: "x".repeat(2e6) }), "unreadable Delay"],
])("check fails on %s", async (_, spoil, fault) => {
  const shop = project({ ...SOURCES, "AGENTS.md": "Be kind.\n" });
  await shop.note("Delay", "retryDelay doubles.", "--project", ".");
  spoil(shop);
  expect(await checkOf(shop)).toEqual([fault]);
});

test("check says how to move a private entry out of the repository, and fails outside a checkout", async () => {
  const shop = project({ ".inkwell/entries/a.md": entryFile({ id: "mine", private: true }, "x") });
  expect(await shop.command(["check", "--github=false"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^\.inkwell\/entries\/a\.md: .*"inkwell remember --entry-id mine --private"/,
    ),
  });
  expect(await checkOf({ root: tempFolder() })).toEqual(["unread no_checkout"]);
});

test.skipIf(process.getuid?.() === 0 && !Bun.which("setpriv"))(
  "check fails on code that may not be read",
  async () => {
    const shop = project();
    await shop.note("Delay", "retryDelay doubles.");
    shop.replace(FILE, "retryDelay", "pause");
    chmodSync(join(shop.root, FILE), 0);
    // Root reads any file, unless it gives up that power.
    const asUser = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", BINARY];
    const { status, stdout } = await shop.command(["check"], {
      command: process.getuid() === 0 ? asUser : [BINARY],
    });
    expect([status, stdout]).toEqual([1, expect.stringContaining(`${FILE} cannot be read`)]);
  },
);

test("with --url, check covers .inkwell/ too, and says why git failed", async () => {
  const shop = await team();
  const server = await serve();
  const client = (env) => checkoutAt(shop.root, ["--url", server.url], server.data, env);
  await client().note("Tries", "Raise MAX_ATTEMPTS with care.");
  expect(await client().json("check")).toMatchObject({ success: true, checked: 9 });
  const { unchecked } = await client({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }).json("check");
  expect(unchecked[0]).toMatchObject({ title: "Tries", detail: expect.stringContaining("safe.directory") });
  shop.git("rm", "-q", "scripts/lint.sh");
  expect(await client().json("check")).toMatchObject({ success: false, stale: [{ source: "AGENTS.md" }] });
});

test("all of a long source, an untracked one and a note with many names is checked", async () => {
  const paths = Array.from({ length: 200 }, (_, i) => `lib/part${i}.sh`);
  const shop = project({
    ...SOURCES,
    ...Object.fromEntries(paths.map((path) => [path, path])),
    "AGENTS.md": paths.map((path) => `- \`${path}\`\n`).join(""),
  });
  await shop.note("Parts", paths.slice(-50).join(", "), "--project", ".");
  shop.write({ "docs/mine.md": "Run `lib/part199.sh`.\n" });
  shop.git("rm", "-q", "lib/part199.sh");
  expect(await checkOf(shop)).toEqual(["stale AGENTS", "stale mine", "stale Parts"]);
});

test("a note on code says so where its repository is not checked out", async () => {
  const shop = project();
  await shop.note("Delay", "retryDelay doubles.", "--project", ".");
  expect(await shop.json("recall", "Delay")).not.toHaveProperty("unchecked");
  for (const folder of [tempFolder(), project({}, "https://example.com/acme/other.git").root])
    expect(await shop.at(folder).json("recall", "Delay")).toMatchObject({ unchecked: "no_checkout" });
});

test("a link that was added by hand is in doubt once its target is written", async () => {
  const files = {
    "redis.md": entryFile({ id: "redis", title: "Sessions" }, "They are in Redis."),
    "flush.md": entryFile({ id: "flush" }, "Flush them, as [they are in Redis](kb://redis#derived)."),
  };
  const { call, entries } = await openStore({ files });
  utimesSync(join(entries, "flush.md"), 1e9, 1e9);
  const flush = () => call("recall", { entry_id: "flush" });
  expect(await flush()).not.toHaveProperty("unchecked");
  await call("remember", { entry_id: "redis", content: "They are in Postgres." });
  expect(await flush()).toMatchObject({ unchecked: "unrecorded_link" });
  await call("review", { entry_id: "flush", verdict: "confirm" });
  expect(await flush()).not.toHaveProperty("unchecked");
});

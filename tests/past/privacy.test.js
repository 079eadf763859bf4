import { expect, test } from "bun:test";
import { rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { maskSecrets } from "../../src/entry/masking.ts";
import { worktreeOf } from "../support/checkouts.js";
import { openServer } from "../support/http.js";
import {
  BINARY,
  cleanEnv,
  connect,
  eventually,
  IS_WINDOWS,
  NO_MODEL,
  openAgent,
  readFiles,
  tempFolder,
} from "../support/inkwell.js";
import { mockEndpoint } from "../support/model-servers.js";
import { repository } from "../support/repositories.js";
import { TOKEN } from "../support/team.js";
import { excerptsOf, QUESTION, RETRIES, withPast } from "./scene.js";

/** A word of the conversation, as the index has it too. */
const TRACE = "upstream";

test("conversations are read only after a yes, and off erases them, under a running server too", async () => {
  const shop = await withPast({ consents: false });
  shop.talk(RETRIES);
  const before = readFiles(join(shop.home, ".claude"));
  const { call, refusal, close } = await shop.agent();
  const search = () => call("search", { query: "seven fit window" });
  expect((await search()).past).toBeUndefined();
  expect(await call("learn")).toMatchObject({
    moments: [],
    warning: expect.stringContaining("conversations on"),
  });
  expect(shop.written()).not.toContain(TRACE);

  await shop.json("conversations", "on");
  const [{ ref }] = (await search()).past;
  await shop.json("search", "seven fit window");
  expect(shop.written()).toContain(TRACE);
  expect(await shop.json("conversations", "off")).toEqual({ enabled: false });
  expect(shop.written()).not.toContain(TRACE);
  expect((await search()).past).toBeUndefined();
  expect((await refusal("recall", { entry_id: ref })).error).toContain("conversations on");
  await close();
  expect(shop.written()).not.toContain(TRACE);
  expect(readFiles(join(shop.home, ".claude"))).toEqual(before);
});

test.each([
  ["a search", (shop) => shop.json("search", "seven fit window")],
  ["the brief", (shop) => shop.json("brief")],
  [
    "a server in another repository",
    (shop) => connect(shop.args, { cwd: repository("blog"), env: shop.env }),
  ],
])("a deleted conversation is erased by %s", async (_, next) => {
  const shop = await withPast();
  const { path } = shop.talk(RETRIES);
  expect(excerptsOf(await shop.json("search", "seven fit window"))).toContain("Seven");
  rmSync(path);
  expect((await next(shop)).past).toBeUndefined();
  await eventually(() => expect(shop.written()).not.toContain(TRACE));
});

test.each([
  [`use ${TOKEN} here`, "use ghp_[secret] here"],
  ["postgres://app:Zq81kfPw0x@db.internal/app", "postgres://app:[secret]@db.internal/app"],
  ["DB_PASSWORD=correcthorse\nPORT=5432", "DB_PASSWORD=[secret]\nPORT=5432"],
  ['{"api_key": "abcdefgh"}', '{"api_key": "[secret]"}'],
  ["Authorization: Bearer 8f2k1-aa91x", "Authorization: Bearer [secret]"],
  ["the password is hunter22 now", "the password is [secret] now"],
  ["mysql --password s3cr3t!x -h db", "mysql --password [secret] -h db"],
  [
    `a -----BEGIN RSA PRIVATE KEY-----\n${"MIIEow81".repeat(8)}\n${"Zk3/".repeat(16)}\n-----END RSA PRIVATE KEY-----\nb`,
    "a [secret]\nb",
  ],
  [`cut: -----BEGIN PRIVATE KEY-----\n${"MIIEow81".repeat(8)}\n${"Zk3/".repeat(16)}`, "cut: [secret]"],
  ...[
    "the token is expired.",
    "token = readToken(path)",
    "password: $DB_PASSWORD",
    "secret: config.secret",
    "Basic authentication",
  ].map((text) => [text, text]),
  ...[
    "postgres://u:V@localhost/x",
    "Pwd=V;",
    "DB_PASS=V",
    "SECRET_KEY_BASE=V",
    "ENV API_TOKEN V",
    "<password>V</password>",
    "password:\n  V",
    "name: DB_PASSWORD\n value: V",
    "machine a login b password V",
    'os.environ["API_TOKEN"] = "V"',
    "'password' => 'V'",
    'password := "V"',
    'token: string = "V"',
    '{\\"token\\":\\"V\\"}',
    'setPassword("V")',
    "WITH PASSWORD 'V'",
    "**Password:** V",
    "the password for staging: V",
    "| password | V |",
    "curl -u admin:V x",
    "Cookie: session=V",
  ].map((form) => ["Hx11qq7Zk", "[secret]"].map((value) => form.replace(/\bV\b/, value))),
  ['password = "correct horse battery"', 'password = "[secret]"'],
  ["password: Hxqqzzletters", "password: [secret]"],
  ...["tokens last 3600s, by ENT-242", "hash the password with argon2id in auth_v2.ts"].map((text) => [
    text,
    text,
  ]),
])("masking %j", (text, masked) => expect(maskSecrets(text)).toBe(masked));

test("the answer to a question for a password is masked", () => {
  expect(maskSecrets("It is Hx11qq7Zk.", "What is the database password?")).toBe("It is [secret].");
});

test("a folder that is gone counts only if it was committed, or was a worktree", async () => {
  const shop = await withPast();
  const worktree = worktreeOf(shop);
  const folders = {
    clone: join(shop.root, "client"),
    committed: join(shop.root, "config"),
    worktree: worktree.root,
  };
  for (const [name, folder] of Object.entries(folders))
    shop.talk([["person", `The walrus of the ${name}.`]], { folder });
  await shop.json("conversations", "status");
  rmSync(folders.committed, { recursive: true });
  shop.git("worktree", "remove", worktree.root);
  for (const [name, folder] of Object.entries(folders))
    shop.talk([["person", `The otter of the ${name}.`]], { folder });
  const names = (await shop.json("learn")).moments.map(({ text }) => /(\w+)\.$/.exec(text)[1]);
  expect(names.sort()).toEqual(["committed", "committed", "worktree", "worktree"]);
});

test("a credential in a conversation or a commit is in no reply and no file", async () => {
  const shop = await withPast();
  shop.talk([["person", `Deploy the walrus with ${TOKEN} please.`]]);
  shop.say(`Deploy the walrus\n\nIt needs ${TOKEN} to push.`);
  const { past } = await shop.json("search", "deploy walrus");
  const recalled = await Array.fromAsync(past, ({ ref }) => shop.json("recall", ref));
  const all = JSON.stringify([past, recalled, await shop.json("learn")]) + shop.written();
  expect([past.length, all.toLowerCase().includes(TOKEN.slice(4).toLowerCase())]).toEqual([2, false]);
});

test("nothing of a conversation is in an export, a backup, the query log or a request to an endpoint", async () => {
  const [shop, endpoint, log] = [await withPast(), await mockEndpoint(), join(tempFolder(), "queries.jsonl")];
  shop.talk(RETRIES);
  const agent = await connect(["--data-path", shop.data, "--query-log", log, ...endpoint.flags], {
    cwd: shop.root,
    env: shop.env,
  });
  await agent.note("Lunch", "At noon.");
  const { past, pending_past } = await agent.call("search", { query: "seven fit window", past: true });
  await agent.call("recall", { entry_id: past[0].ref });
  await agent.close();
  const dest = join(tempFolder(), "backup");
  await shop.json("backup", "--dest", dest);
  const { stdout } = await shop.command(["export"]);
  const sent = JSON.stringify([endpoint.requests, stdout, readFiles(dest), await Bun.file(log).text()]);
  expect([pending_past, sent.includes("Lunch"), sent.includes(TRACE), sent.includes(past[0].ref)]).toEqual([
    undefined,
    true,
    false,
    false,
  ]);
});

test("no route of a server gives the past, and a client with --url has its own", async () => {
  const shop = await withPast();
  shop.talk(RETRIES);
  const [{ ref }] = (await shop.json("search", QUESTION)).past;
  const server = await openServer({
    data: shop.data,
    cwd: shop.root,
    env: { INKWELL_API_KEY: "a-key-that-others-have-too" },
  });
  const answers = await Promise.all([
    server.request("POST", "/api/search", { query: QUESTION, past: true }),
    server.request("POST", "/api/recall", { entry_id: ref }),
    server.request("GET", `/api/entries/${ref}`),
    server.request("POST", "/api/learn", {}),
    server.request("POST", "/api/remember", { title: "A", content: "B.", entry_type: "note", from: [ref] }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 404, 404, 400, 400]);
  expect(JSON.stringify(answers)).not.toContain("Seven");
  expect((await (await server.mcp()).client.listTools()).tools.map(({ name }) => name)).not.toContain(
    "learn",
  );

  const remote = ["--url", server.url, "--api-key", "a-key-that-others-have-too", ...NO_MODEL];
  const own = await openAgent([...remote, "--data-path", shop.data], { cwd: shop.root });
  expect(excerptsOf(await own.call("search", { query: QUESTION }))).toContain("Seven");
  const other = await openAgent([...remote, "--data-path", tempFolder()], { cwd: shop.root });
  expect((await other.refusal("recall", { entry_id: ref })).code).toBe("not_found");
});

test("a huge file is skipped and counted, and the cache is private", async () => {
  const shop = await withPast();
  truncateSync(shop.talk([["person", "The walrus needs clams."]]).path, 600e6);
  shop.talk(RETRIES);
  expect(excerptsOf(await shop.json("search", QUESTION))).toContain("Seven");
  expect(await shop.json("conversations")).toMatchObject({
    conversations: 1,
    skipped_files: 1,
    unreadable: [{ problem: "it is over 500 MB" }],
  });
  if (!IS_WINDOWS) expect(statSync(join(shop.home, ".cache/inkwell/past")).mode & 0o077).toBe(0);
});

test.each([
  [["--conversations"], true],
  [["--conversations=false"], false],
  [["--conversations", "--dry-run"], false],
  [[], false],
])("setup %j without a terminal leaves reading %p", async (flags, enabled) => {
  const shop = await withPast({ consents: false });
  shop.talk(RETRIES);
  const { stdout } = await shop.command(["setup", "cursor", ...flags], { env: shop.env });
  expect((await shop.json("conversations")).enabled).toBe(enabled);
  if (enabled)
    expect(stdout).toMatch(/1 conversation \(claude-code 1\) and 1 commit message.*Tell your agent/s);
});

test.skipIf(IS_WINDOWS).each([
  ["y", true],
  ["n", false],
])("at a terminal, setup asks, and keeps the answer %s", async (key, enabled) => {
  const shop = await withPast({ consents: false });
  let shown = "";
  const data = (terminal, bytes) => {
    const hadAsked = shown.includes("[y/N]");
    shown += Buffer.from(bytes);
    if (!hadAsked && shown.includes("[y/N]")) terminal.write(`${key}\r`);
  };
  const child = Bun.spawn([BINARY, "setup", "cursor", ...shop.args], {
    cwd: shop.root,
    env: cleanEnv(shop.env),
    terminal: { cols: 400, data },
  });
  expect(await child.exited).toBe(0);
  child.terminal.close();
  expect(shown).toContain("model's provider");
  expect(await Bun.file(join(shop.data, "past/consent.json")).json()).toEqual({ conversations: enabled });
});

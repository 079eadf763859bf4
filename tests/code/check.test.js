import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { annotationsOf } from "../../src/cli/annotations.ts";
import { hooksOn } from "../support/agents.js";
import { checkoutAt, marksIn, project } from "../support/checkouts.js";
import { serve } from "../support/http.js";
import { afterTest, BINARY, ROOT, run, tempFolder } from "../support/inkwell.js";

const FILE = "src/net/retry.ts";
const LOCAL = { env: { GITHUB_ACTIONS: "" } };

test("check lists what is stale, and with --since only what a branch broke", async () => {
  const shop = project();
  await shop.note("Status", "checkStatus throws.");
  await shop.note("Plans: 100%, always\n::warning::x", "Pass --dry-run.");
  await shop.note("Delay", "retryDelay doubles.");
  expect(await shop.command(["check"], LOCAL)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("0 stale"),
  });
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.commit("Rename it");
  shop.git("switch", "-qc", "work");
  shop.replace(FILE, "2 **", "3 **");
  expect((await shop.command(["check", "--since", "main"])).status).toBe(0);
  shop.replace("src/cli.py", "--dry-run", "--plan");

  const all = await shop.command(["check"], LOCAL);
  expect(all.status).toBe(1);
  expect(all.stdout).toMatch(
    /"checkStatus" is now "assertOk"\n.*retry\.ts:11 · \w+ Rename it\n.*- export function checkStatus/,
  );
  expect(await shop.json("check", "--since", "main")).toMatchObject({
    success: false,
    stale: [{ because: [{ ref: "--dry-run", now: "--plan", path: "src/cli.py", line: 3 }] }],
    code_changed: [{ title: "Delay" }],
  });
  const annotated = await shop.command(["check", "--since", "main"], { env: { GITHUB_ACTIONS: "true" } });
  expect(annotated.stdout.trim().split("\n")).toEqual([
    expect.stringMatching(
      /^::error file=src\/cli\.py,line=3,title=Stale note%3A Plans%3A 100%25%2C always.*x::"--dry-run" is now "--plan"/,
    ),
    expect.stringMatching(/^::notice file=src\/net\/retry\.ts,line=8,/),
    "1 of 3 stale.",
  ]);
  expect((await shop.command(["check", "--since=--output=x"])).stderr).toContain("is no branch or commit");
  expect((await shop.at(tempFolder()).json("check")).warning).toContain("Nothing was checked");
});

test("an annotation escapes only what GitHub decodes", () => {
  const stale = [
    {
      id: "a",
      title: "A\tb: 5%,\r\n\u001b",
      because: [{ ref: "x", reason: "removed", title: "x", path: "a,b.ts" }],
    },
  ];
  const [first, second] = annotationsOf({
    stale,
    code_changed: [],
    checked: 1,
    warning: "A\tb: 5%,\r\n\u001b",
  }).split("\n");
  expect(first).toStartWith("::error file=a%2Cb.ts,title=Stale note%3A A\tb%3A 5%25%2C%0D%0A\ufffd::");
  expect(second).toBe("::warning title=Inkwell::A\tb: 5%25,%0D%0A\ufffd");
});

test("the CI step in the docs works as it is written", async () => {
  const shop = project();
  await shop.note("Status", "checkStatus throws.");
  const runner = shop.clone();
  runner.replace(FILE, "checkStatus", "assertOk");
  runner.commit();
  const [, step] = /run: (inkwell check.*)/.exec(readFileSync(join(ROOT, "docs/code-checks.md"), "utf8"));
  const env = {
    PATH: `${join(BINARY, "..")}:${process.env.PATH}`,
    GITHUB_ACTIONS: "true",
    INKWELL_URL: (await serve({ data: shop.data })).url,
  };
  const { status, stdout } = await run(["-c", step], { command: ["/bin/sh"], cwd: runner.root, env });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^::error file=src\/net\/retry\.ts/)]);
});

/** A proxy in front of a server, which keeps what clients send. */
async function tap(url) {
  const sent = [];
  const proxy = createServer(async (request, response) => {
    const body = await text(request);
    sent.push(body);
    const { host: _, ...headers } = request.headers;
    const answer = await fetch(url + request.url, { method: request.method, headers, body });
    response
      .writeHead(answer.status, { "content-type": answer.headers.get("content-type") })
      .end(await answer.text());
  });
  await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  afterTest(() => proxy.close());
  return { url: `http://127.0.0.1:${proxy.address().port}`, sent };
}

test("through --url the client checks its own checkout, and sends no code", async () => {
  const { root } = project();
  const server = await serve({ cwd: root, flags: ["--no-auth"] });
  const { url, sent } = await tap(server.url);
  const shop = checkoutAt(root, ["--url", url], server.data);
  const agent = await shop.agent({ command: [BINARY] });
  await agent.note("Status", "checkStatus throws on a limit.");
  await agent.note("Delay", "retryDelay in retry.ts doubles on a limit.");
  await agent.note("Sleep", "It waits.", { resource: "src/net/sleep.ts" });
  expect(Object.values(shop.stored()).join()).toContain("retryDelay: src/net/retry.ts@");
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.replace(FILE, "2 **", "3 **");
  shop.git("mv", "src/net/sleep.ts", "src/pause.ts");
  shop.commit("Secret plans");

  const marks = { Status: "gone checkStatus → assertOk", Delay: "changed retryDelay" };
  expect(marksIn(await agent.settled("search", { query: "limit" }))).toEqual(marks);
  expect(marksIn(await agent.settled("list", { stale: true }))).toEqual({
    Status: marks.Status,
    Sleep: "missing src/net/sleep.ts → src/pause.ts",
  });
  expect((await agent.settled("recall", { entry_id: "Delay" })).code_changes).toMatchObject([
    { diff: expect.stringContaining("3 ** attempt"), commit: expect.stringContaining("Secret plans") },
  ]);
  expect((await agent.settled("brief")).text).toContain('"checkStatus" is gone');
  expect((await agent.call("list", { resource: FILE })).entries).toMatchObject([
    { title: "Delay" },
    { title: "Status" },
  ]);
  expect((await shop.command(["check"])).status).toBe(1);
  // The server was started in that very checkout, and still does not look at it.
  expect(marksIn(await server.ok("POST", "/api/list", {}))).toEqual({});

  for (const entry_id of ["Status", "Delay", "Sleep"])
    await agent.call("review", { entry_id, verdict: "confirm", reason: "It is history" });
  expect(await shop.marks()).toEqual({});
  expect(sent.join()).not.toMatch(/assertOk|attempt|Secret plans|pause/);
});

test("through --url only the quotes that are stored reach the server", async () => {
  const { root } = project();
  const server = await serve({ flags: ["--no-auth"] });
  const { url, sent } = await tap(server.url);
  const shop = checkoutAt(root, ["--url", url], server.data);
  shop.write({ "out/local.txt": "mode=ignored-value\n" });
  const agent = await shop.agent({ command: [BINARY] });
  const ignored = { file: "out/local.txt", quote: "mode=ignored-value" };
  const evidence = [{ file: FILE, quote: "attempt, 30000" }, ignored, { file: FILE, quote: "base = 200" }];
  expect((await agent.note("Cap", "Half a minute.", { evidence })).warnings).toEqual([
    expect.stringContaining("its file is not read"),
    expect.stringContaining("const base = 100;"),
  ]);
  await agent.note("Limit", "It throws.", { evidence: [{ file: FILE, quote: "status === 429" }] });
  expect((await agent.settled("search", { query: "minute" })).results[0].verified).toBe(true);
  expect(await server.ok("POST", "/api/recall", { entry_id: "Cap" })).toMatchObject({
    unchecked: "no_checkout",
  });

  shop.replace(FILE, "30000", "secretCeiling");
  shop.replace(FILE, "429", "secretStatus");
  shop.commit("Secret plans");
  const code_changes = [{ diff: expect.stringContaining("secretCeiling") }];
  const whole = { code_changes, commits_since: [expect.stringContaining("Secret plans")] };
  expect((await agent.settled("search", { query: "minute" })).results).toMatchObject([{ code_changes }]);
  expect(await agent.settled("recall", { entry_id: "Cap" })).toMatchObject(whole);
  expect((await agent.call("list", { queue: "marked", sort: "title" })).entries).toMatchObject([whole, {}]);
  const bare = { entry_ids: ["Cap", "Limit"], verdict: "confirm" };
  expect((await agent.call("review", bare)).failed).toHaveLength(2);
  expect((await agent.call("review", { ...bare, reason: "Named now" })).reviewed).toHaveLength(2);
  expect(await shop.marks()).toEqual({});
  expect(sent.join()).not.toMatch(/secret|ignored-value|base = [12]00/i);
});

test.each(["a command", "a running server"])(
  "a hook tells an agent once what its own edits made stale, through %s",
  async (how) => {
    const shop = project();
    const env = { XDG_CACHE_HOME: tempFolder() };
    if (how === "a running server") await checkoutAt(shop.root, shop.args, shop.data, env).agent();
    await shop.note("Status", "checkStatus in retry.ts throws.");
    await shop.note("Plans", "Pass --dry-run.");
    await shop.note("Port", "See config/db.yml.");
    await shop.note("Sleep", "See src/net/sleep.ts.");
    await shop.note("Browser", "Use npm run test:e2e.");
    shop.replace("src/cli.py", "--dry-run", "--plan");
    const hooks = hooksOn(shop.args, { cwd: shop.root, env });
    expect(await hooks.start()).toContain('"--dry-run" is now "--plan"');
    expect(await hooks.edit(join(shop.root, FILE))).toContain("checkStatus in retry.ts throws.");
    const teammate = shop.clone();
    teammate.git("rm", "-q", "config/db.yml");
    teammate.commit();
    shop.git("pull", "-q", teammate.root, "main");
    expect(await hooks.send("Stop")).toBeUndefined();

    shop.replace(FILE, "checkStatus", "assertOk");
    // As shell commands would, before and after a commit.
    shop.replace("package.json", "test:e2e", "e2e");
    shop.commit();
    rmSync(join(shop.root, "src/net/sleep.ts"));
    const { decision, reason } = await hooks.send("Stop");
    expect([decision, ...reason.match(/^> \w+/gm)]).toEqual(["block", "> Browser", "> Sleep", "> Status"]);
    expect(await hooks.send("Stop")).toBeUndefined();
    expect(await hooks.prompt("Should I pass --dry-run for plans?")).toContain(
      'STALE: check it, then review it, "--dry-run" is now',
    );
  },
);

test("a hook tells an agent once of a note on a bug that it has fixed, and not of older changes", async () => {
  const shop = project();
  await shop.note("Cap", "retryDelay has no jitter.");
  await shop.note("Tries", "Raise MAX_ATTEMPTS with care.");
  shop.replace(FILE, "= 5", "= 7");
  const hooks = hooksOn(shop.args, { cwd: shop.root });
  await hooks.start();
  shop.replace(FILE, "30000)", "30000) * Math.random()");
  const { reason } = await hooks.send("Stop");
  expect(reason.match(/^> .*/gm)).toEqual([expect.stringMatching(/^> Cap .*"retryDelay" has changed/)]);
  expect(await hooks.send("Stop")).toBeUndefined();
});

test("before an edit, the notes on its very lines come first, and another branch's code is pointed out", async () => {
  const shop = project();
  shop.git("switch", "-qc", "jitter");
  shop.replace(FILE, "const base", "const addJitter = 1;\n  const base");
  shop.commit();
  await shop.note("Cap", "retryDelay has a cap.", "--valid-at", "2020-01-01");
  await shop.note("Status", "checkStatus in retry.ts ignores addJitter.", "--valid-at", "2020-01-01");
  shop.git("switch", "-q", "main");
  for (const topic of ["Style", "Owner", "Tests"]) await shop.note(topic, `${topic} notes on retry.ts.`);
  const hooks = hooksOn(shop.args, { cwd: shop.root });
  const edit = async (old_string) =>
    (await hooks.tool("Edit", { file_path: join(shop.root, FILE), old_string }))?.hookSpecificOutput
      .additionalContext;
  expect((await edit('export function checkStatus(status: number) { throw "-x')).match(/^> .*/m)[0]).toMatch(
    /^> Status .*NOT IN THIS CHECKOUT: addJitter/,
  );
  const several = { file_path: join(shop.root, FILE), edits: [{ old_string: "= 100;" }] };
  const { hookSpecificOutput } = await hooksOn(shop.args, { cwd: shop.root }).tool("MultiEdit", several);
  expect(hookSpecificOutput.additionalContext.match(/^> \w+/m)[0]).toBe("> Cap");
  // Later edits bring only what they touch.
  expect(await edit("= 5;")).toBeUndefined();
  expect((await edit("= 100;")).match(/^> \w+ \(/gm)).toEqual(["> Cap ("]);
});

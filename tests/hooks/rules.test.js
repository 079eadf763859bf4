import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hooksOn } from "../support/agents.js";
import { initialised, project, teammateOf } from "../support/checkouts.js";
import { serve } from "../support/http.js";
import { BINARY, connect, openStore, ROOT, run, writeFiles } from "../support/inkwell.js";
import { folderOf } from "../support/transfer.js";

const FILE = "src/net/retry.ts";
const PNPM = ["Use pnpm here", "npm breaks the workspace links.", "--commands", "npm install*"];
const CAP = ["Never wait over 30 s", "The lock expires then.", "--evidence", `${FILE}: attempt, 30000`];

const hooksIn = (shop, args = shop.args) => hooksOn(args, { cwd: shop.root, session: crypto.randomUUID() });
const reasonOf = (output) => output?.hookSpecificOutput.permissionDecisionReason;
const tryCommand = async (hooks, command) => reasonOf(await hooks.tool("Bash", { command }));

describe("commands", () => {
  test("the manual's example holds a command back once in a conversation", async () => {
    const shop = project();
    const hooks = hooksIn(shop);
    expect(await tryCommand(hooks, "npm install")).toBeUndefined();
    const [lines] = /^inkwell remember [^`]*/m.exec(readFileSync(join(ROOT, "docs/rules.md"), "utf8"));
    const env = { PATH: `${join(BINARY, "..")}:${process.env.PATH}` };
    const script = lines.replace(/^inkwell .*/gm, '$& "$@"');
    await run(["-ec", script, "sh", ...shop.args], { command: ["/bin/sh"], cwd: shop.root, env });

    expect(await tryCommand(hooks, "pnpm install")).toBeUndefined();
    expect(await hooks.tool("Bash", { command: "cd web && CI=1 npm install" })).toEqual({
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "deny",
        permissionDecisionReason: expect.stringMatching(/only once.*PINNED.*\n> npm breaks the workspace/s),
      },
    });
    await hooks.start("compact");
    expect(await tryCommand(hooks, "npm install")).toBeUndefined();
    expect(await tryCommand(hooksIn(shop), "npm install")).toBeString();
    expect(await tryCommand(hooksIn(project(), shop.args), "npm install")).toBeString();
    const elsewhere = project({}, "https://example.com/acme/other.git");
    expect(await tryCommand(hooksIn(elsewhere, shop.args), "npm install")).toBeUndefined();
  });

  test("a command with no rule does not open the store again", async () => {
    const shop = project();
    await shop.note(...PNPM);
    const hooks = hooksIn(shop);
    await tryCommand(hooks, "ls");
    const input = { session_id: "s", cwd: shop.root, tool_name: "Bash", tool_input: { command: "npm test" } };
    const hook = (...flags) =>
      run(["hook", "PreToolUse", ...shop.args, ...flags], { input: JSON.stringify(input) });
    await hook();
    expect(await hook("--backend", "./absent.js")).toMatchObject({ stdout: "", stderr: "" });
  });

  test("one refusal has every rule, and a merged entry keeps those of its parts", async () => {
    const shop = project();
    const tools = ["yarn", "lerna", "turbo", "bower"];
    const ids = await Array.fromAsync(tools, (tool) =>
      shop.note(tool, `Not ${tool}.`, "--commands", `${tool}*`, "--force"),
    );
    expect((await tryCommand(hooksIn(shop), tools.join(" && "))).match(/> Not \w+/g)).toHaveLength(4);
    await shop.note("Only pnpm", "The others are gone.", "--replaces", ids.join());
    expect((await shop.json("rules")).rules).toMatchObject([{ commands: tools.map((tool) => `${tool}*`) }]);
  });

  test("a server's rule acts through --url", async () => {
    const shop = project();
    await shop.note(...PNPM);
    const hooks = hooksIn(shop, ["--url", (await serve({ data: shop.data })).url]);
    expect(await tryCommand(hooks, "npm install")).toContain("Use pnpm here");
  });

  test.each([
    ["gemini", "run_shell_command", { decision: "deny" }],
    ["cursor", "Shell", { permission: "deny" }],
    ["opencode", "bash", { hookSpecificOutput: { permissionDecision: "deny" } }],
    ["opencode", "shell", { hookSpecificOutput: { permissionDecision: "deny" } }],
    ["copilot", "Bash", { permissionDecision: "deny" }],
    ["vscode", "run_in_terminal", { hookSpecificOutput: { permissionDecision: "deny" } }],
  ])("%s is refused in its own words", async (client, tool, expected) => {
    const shop = project();
    await shop.note(...PNPM);
    const hooks = hooksIn(shop, [...shop.args, "--client", client]);
    expect(await hooks.tool(tool, { command: "npm install" })).toMatchObject(expected);
  });

  test.each([{ commands: ["*"] }, { applies_to: ["**/*"] }])("%j is refused", async (patterns) => {
    const store = await openStore();
    const note = { title: "Careful", content: "Always.", entry_type: "note", ...patterns };
    expect((await store.refusal("remember", note)).error).toContain("nearly every");
  });

  test("a person can write globs without quotes", async () => {
    const store = await openStore();
    writeFiles(store.entries, {
      "a.md": "---\ninkwell_pinned: true\napplies_to: *.sql, db/**\n---\n# Ask first\n",
    });
    expect((await store.call("rules")).rules).toMatchObject([
      { pinned: true, applies_to: ["*.sql", "db/**"] },
    ]);
  });

  test("a vault's own keys are no rules", async () => {
    const store = await openStore();
    writeFiles(store.entries, { "git.md": "---\npinned: true\ncommands: [git status]\n---\n# Git\n" });
    expect((await store.call("rules")).rules).toEqual([]);
    expect((await store.call("recall", { entry_id: "Git" })).properties).toEqual({
      pinned: "true",
      commands: ["git status"],
    });
  });
});

describe("pins", () => {
  test("a rule on files is shown when one is read and, if pinned, holds the first edit back", async () => {
    const shop = project();
    const id = await shop.note("Settings need a review", "Ask the owner first.", "--applies-to", "config/**");
    const tool_input = { file_path: join(shop.root, "config/db.yml") };
    const read = await hooksIn(shop).send("PostToolUse", { tool_name: "Read", tool_input });
    expect(read.hookSpecificOutput.additionalContext).toContain("Ask the owner first.");
    expect(reasonOf(await hooksIn(shop).tool("Edit", tool_input))).toBeUndefined();

    await shop.json("pin", id);
    const hooks = hooksIn(shop);
    expect(await hooks.tool("Edit", { file_path: join(shop.root, FILE) })).toBeUndefined();
    expect(reasonOf(await hooks.tool("Edit", tool_input))).toContain("Ask the owner first.");
    expect(await hooks.tool("Edit", tool_input)).toBeUndefined();
  });

  test("a pinned entry is whole in every brief, within a limit", async () => {
    const store = await openStore();
    const rule = (word) => `${`Keep the ${word} as it is. `.repeat(70)}\nThat is all.`;
    for (const word of ["ledger", "schema", "router"]) await store.note(word, rule(word), { force: true });
    for (const entry_id of ["ledger", "schema"]) await store.call("pin", { entry_id });
    expect((await store.refusal("pin", { entry_id: "router" })).error).toContain("1000 tokens");
    const { text } = await store.call("brief", { max_tokens: 10 });
    expect(text).toContain(rule("ledger").replace("\n", "\n  "));
    expect(text.match(/That is all/g)).toHaveLength(2);
  });

  test("no tool pins, or changes, retires or deletes what is pinned", async () => {
    const shop = project();
    const [entry_id, other] = [await shop.note(...CAP), await shop.note(...PNPM)];
    const agent = await connect(shop.args, { cwd: shop.root });
    await expect(agent.call("pin", { entry_id })).rejects.toThrow("no tool");
    const { version } = await shop.json("pin", entry_id);
    await expect(agent.call("unpin", { entry_id })).rejects.toThrow("no tool");
    for (const [tool, args] of [
      ["remember", { entry_id, content: "Wait longer." }],
      ["remember", { title: CAP[0], content: "Wait longer.", entry_type: "note", supersede: true }],
      ["remember", { title: "Wait", content: "Longer.", entry_type: "note", replaces: [entry_id] }],
      ["edit", { entry_id, action: "append", content: "Or not." }],
      ["review", { entry_id, verdict: "confirm" }],
      ["review", { entry_id, verdict: "deprecate" }],
      ["review", { entry_id, verdict: "replace", other_id: other }],
      ["history", { entry_id, restore: true }],
      ["forget", { entry_id, purge: true }],
      ["forget", { entry_id: "shop" }],
    ])
      expect([tool, (await agent.refusal(tool, args)).error]).toEqual([
        tool,
        expect.stringContaining("ask the user"),
      ]);
    expect(await agent.call("recall", { entry_id })).toMatchObject({ version, pinned: true, verified: true });

    const file = join(
      folderOf({ "a.jsonl": JSON.stringify({ title: "Wait", content: "Longer.", supersedes: entry_id }) }),
      "a.jsonl",
    );
    expect((await shop.json("import", file)).skipped[0].reason).toContain("pinned");

    await shop.json("unpin", entry_id);
    expect((await agent.refusal("history", { entry_id, restore: true })).error).toContain(
      "only the user pins",
    );
    await agent.call("forget", { entry_id });
  });

  test("an agent that breaks a rule is told to undo that, and check fails", async () => {
    const shop = project({ "AGENTS.md": "Waits go through `src/net/sleep.ts`.\nSee `src/net/pause.ts`.\n" });
    await shop.json("init");
    await shop.json("pin", await shop.note(...CAP));
    shop.commit();
    expect((await shop.json("check")).stale).toMatchObject([{ source: "AGENTS.md" }]);
    const hooks = hooksIn(shop);
    expect(await hooks.start()).toMatch(/Follow its pinned rules.*The lock expires then/s);
    shop.replace(FILE, "30000", "90000");
    shop.git("rm", "-q", "src/net/sleep.ts");
    const { reason } = await hooks.send("Stop");
    expect(reason).toMatch(
      /Undo the change, or tell the user.*Never wait.*90000.*Update each line.*> AGENTS\.md.*sleep/s,
    );
    expect(reason).not.toMatch(/correct|pause/i);

    const { status, stdout } = await shop.command(["check"]);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/Broken rule.*90000.*1 broken rule/s)]);
    expect(await shop.json("recall", CAP[0])).toMatchObject({ pinned: true, broken_rule: true });
    expect((await shop.json("list", "--queue", "marked")).entries.map(({ title }) => title)).not.toContain(
      CAP[0],
    );
  });
});

test("a clone's rules act only once the user trusts it", async () => {
  const shop = await initialised();
  await shop.json("pin", await shop.note(...PNPM));
  shop.commit();
  expect(await tryCommand(hooksIn(shop), "npm install")).toBeString();

  const clone = teammateOf(shop);
  const hooks = hooksIn(clone);
  expect(await hooks.start()).toMatch(/1 rule.*"inkwell trust"/);
  expect(await hooks.start()).not.toMatch(/pinned rules/i);
  expect(await tryCommand(hooks, "npm install")).toBeUndefined();
  expect((await clone.json("recall", PNPM[0])).pinned).toBeUndefined();

  const other = teammateOf(shop);
  await other.json("remember", "--entry-id", PNPM[0], "--private");
  expect((await other.json("rules")).rules).toEqual([]);

  expect((await clone.command(["trust"])).stdout).toContain("Use pnpm here (npm install*)");
  expect((await clone.command(["rules"])).stdout).toMatch(
    /^Use pnpm here\n.*pinned\nHolds back: npm install\*/,
  );
  expect(await tryCommand(hooks, "npm install")).toBeString();
  await clone.json("trust", "--remove");
  expect(await tryCommand(hooksIn(clone), "npm install")).toBeUndefined();
});

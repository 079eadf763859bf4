import { expect, test } from "bun:test";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratchHome } from "../support/agents.js";
import { serve } from "../support/http.js";
import { BINARY, IS_WINDOWS, NO_MODEL, readFiles, run, writeFiles } from "../support/inkwell.js";

const WITH_HOOKS = ["claude-code", "codex", "gemini", "opencode", "copilot", "cursor", "vscode"];
const CURSOR_HOOKS = ".cursor/hooks.json";

function machine(files) {
  const home = scratchHome(files);
  const check = async (args, options) => {
    const { status, stdout } = await home.setup([...args, "--check", "--json"], options);
    const { clients } = JSON.parse(stdout);
    return { status, clients, ...clients[0] };
  };
  const change = async (path, edit) => {
    const data = JSON.parse(await home.text(path));
    edit(data);
    writeFiles(home.home, { [path]: JSON.stringify(data) });
  };
  return { ...home, check, change };
}

const problem = (text) => ({ state: "problem", text: expect.stringContaining(text) });

test("what setup has just installed is in order, but no hook is said to have run", async () => {
  const { home, setup, check } = machine();
  await setup([...WITH_HOOKS, "zed", "--hooks", ...NO_MODEL, "--data-path", join(home, "R&D's notes")]);
  const clientFiles = () => Object.entries(readFiles(home)).filter(([path]) => !/^(R&D|\.cache)/.test(path));
  const before = clientFiles();
  const { status, clients } = await check([]);
  expect(status).toBe(0);
  expect(
    clients.map(({ client, server, hooks, last_hook }) => [
      client,
      server.state,
      hooks?.state,
      last_hook?.state,
    ]),
  ).toEqual([
    ...WITH_HOOKS.map((name) => [name, "ok", "ok", "unchecked"]),
    ["zed", "ok", undefined, undefined],
  ]);
  expect(clientFiles()).toEqual(before);
});

test("a missing server needs mending, and missing hooks only if they are asked for", async () => {
  const { setup, check } = machine();
  expect(await check(["cursor"])).toMatchObject({ status: 1, server: problem("not registered") });
  await setup(["cursor", ...NO_MODEL]);
  const remedy = "Run: inkwell setup cursor --hooks --embedding-provider none";
  expect(await check(["cursor"])).toMatchObject({ status: 0, hooks: { state: "off", remedy } });
  expect(await check(["cursor", "--hooks"])).toMatchObject({ status: 1, hooks: { state: "problem" } });
});

test.each([
  ["an event is missing", ({ hooks }) => delete hooks.postToolUse, "not as Inkwell"],
  ["a matcher is old", ({ hooks }) => (hooks.preToolUse[0].matcher = "Write"), "not as Inkwell"],
  ["they are off", (file) => (file.disableAllHooks = true), "switched off"],
  [
    "they use another store",
    ({ hooks }) => {
      for (const [hook] of Object.values(hooks))
        hook.command = hook.command.replace(" hook ", " --project other hook ");
    },
    "other settings",
  ],
])("hooks need mending if %s", async (_, edit, text) => {
  const { setup, check, change } = machine();
  await setup(["cursor", "--hooks", ...NO_MODEL]);
  await change(CURSOR_HOOKS, edit);
  expect(await check(["cursor"])).toMatchObject({ status: 1, server: { state: "ok" }, hooks: problem(text) });
});

test.each([
  ["is switched off", (entry) => (entry.disabled = true), problem("switched off")],
  ["has a bad flag", ({ args }) => args.push("--nope"), problem("--nope")],
  ["cannot open its store", ({ args }) => args.push("--data-path", BINARY), problem("fails")],
  [
    "needs the editor",
    ({ args }) => args.push("--project", `\${${"workspaceFolder"}}`),
    { state: "unchecked" },
  ],
])("a server that %s is not said to work", async (_, edit, server) => {
  const { setup, check, change } = machine();
  await setup(["cursor", ...NO_MODEL]);
  await change(".cursor/mcp.json", ({ mcpServers }) => edit(mcpServers.inkwell));
  expect((await check(["cursor"])).server).toMatchObject(server);
});

test("a file that does not parse is a problem, and leaves the hooks unchecked", async () => {
  expect(await machine({ ".cursor/mcp.json": "{" }).check([])).toMatchObject({
    status: 1,
    server: problem("cannot be parsed"),
    hooks: { state: "unchecked" },
  });
});

test.skipIf(IS_WINDOWS)("a program that has moved is noticed, and the remedy mends it", async () => {
  const { home, env, setup, check } = machine();
  const link = join(home, "bin/inkwell");
  mkdirSync(join(home, "bin"));
  symlinkSync(BINARY, link);
  await setup(["opencode", "--hooks", ...NO_MODEL], { env: { PATH: `${home}/bin:${process.env.PATH}` } });
  rmSync(link);
  const { server, hooks } = await check(["opencode"]);
  expect([server, hooks]).toMatchObject(Array(2).fill(problem(`${link} does not exist`)));
  await run(hooks.remedy.split(" ").slice(2), { env, cwd: home });
  expect(await check(["opencode"])).toMatchObject({ status: 0, hooks: { state: "ok" } });
});

test("a server over HTTP is asked with the client's key", async () => {
  const env = { INKWELL_API_KEY: "key-for-the-tests-0123456789" };
  const { url } = await serve({ env });
  const { setup, check } = machine();
  await setup(["cursor", "codex", "--hooks", "--url", url], { env });
  expect(await check(["cursor"])).toMatchObject({
    status: 0,
    server: { state: "ok" },
    hooks: { state: "ok" },
  });
  expect((await check(["codex"], { env })).server.state).toBe("ok");
  expect((await check(["codex"])).server).toMatchObject(problem("needs a key"));
});

test("it says when a client last ran a hook, and if that failed", async () => {
  const { home, env, setup, check } = machine();
  await setup(["cursor", "gemini", "--hooks", ...NO_MODEL]);
  const hook = (...args) =>
    run(["hook", "SessionStart", "--client", "cursor", ...NO_MODEL, ...args], {
      env,
      cwd: home,
      input: '{"conversation_id": "c"}',
    });
  await hook();
  const { clients } = await check(["cursor", "gemini"]);
  expect(clients.map(({ last_hook }) => last_hook)).toMatchObject([
    { state: "ok", text: expect.stringMatching(/^SessionStart at 20/) },
    { state: "unchecked" },
  ]);
  await hook("--data-path", BINARY);
  expect(await check(["cursor"])).toMatchObject({ status: 1, last_hook: problem("failed") });
});

test.skipIf(IS_WINDOWS)("--remove says what it leaves, and how to delete the cache", async () => {
  const { home, setup } = machine({
    ".cache/inkwell/model/weights": "x".repeat(2e6),
    "notes/entries/a.md": "# A",
  });
  await setup(["cursor", "zed", "--data-path", join(home, "notes")]);
  const { stdout } = await setup(["cursor", "--remove"]);
  expect(stdout).toContain("zed still starts Inkwell");
  expect(stdout).toMatch(new RegExp(`Your memory, .*\\n +${home}/notes\\n`));
  expect(stdout).toMatch(new RegExp(`The cache, 2 MB.*\\n +rm -r ${home}/.cache/inkwell\\n`));
  expect(readFiles(home)["notes/entries/a.md"]).toBe("# A");
});

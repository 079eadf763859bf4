import { expect, test } from "bun:test";
import { scratchHome } from "../support/agents.js";
import { BINARY, DENO, readFiles, run } from "../support/inkwell.js";

const PLUGIN = ".config/opencode/plugins/inkwell.js";
const mine = { type: "command", command: "say done" };

test.each([
  ["gemini", ".gemini/settings.json", { mcpServers: {}, hooks: { AfterAgent: [{ hooks: [mine] }] } }],
  ["cursor", ".cursor/hooks.json", { version: 1, hooks: { stop: [mine] } }],
  ["vscode", ".copilot/hooks/inkwell.json", { hooks: { Stop: [mine] } }],
  ["opencode", PLUGIN, undefined],
])("%s: hooks are shown, added, kept in step with the server and removed", async (name, path, theirs) => {
  const original = theirs && `${JSON.stringify(theirs, null, 2)}\n`;
  const { home, setup, text } = scratchHome(theirs && { [path]: original });
  const actions = async (...flags) => {
    const [{ action, hooks }] = JSON.parse((await setup([name, "--json", ...flags])).stdout).clients;
    return [action, hooks?.action];
  };
  const before = readFiles(home);
  expect(await actions("--hooks", "--dry-run")).toEqual(["added", "added"]);
  expect(readFiles(home)).toEqual(before);
  expect(await actions()).toEqual(["added", undefined]);
  expect(await actions("--hooks")).toEqual(["unchanged", "added"]);
  expect(await actions("--hooks")).toEqual(["unchanged", "unchanged"]);
  expect(await actions("--data-path", "/R&D's; $& notes")).toEqual(["updated", "updated"]);
  expect(await text(path)).toContain("s; $& notes");
  expect(await actions("--data-path", "/other")).toEqual(["updated", "updated"]);
  expect(await text(path)).not.toContain("notes");
  expect(await actions("--remove", "--dry-run")).toEqual(["removed", "removed"]);
  expect(await actions("--remove")).toEqual(["removed", "removed"]);
  expect(readFiles(home)[path]).toBe(original);
  expect(await actions("--remove")).toEqual(["unchanged", undefined]);
});

test("Cursor's file has its version, and stays valid without our hooks", async () => {
  const { setup, text } = scratchHome();
  await setup(["cursor", "--hooks"]);
  await setup(["cursor", "--remove"]);
  expect(JSON.parse(await text(".cursor/hooks.json"))).toEqual({ version: 1, hooks: {} });
});

test("someone else's plugin of the same name is left alone", async () => {
  const files = { [PLUGIN]: "export const Mine = () => ({});\n" };
  const { home, setup } = scratchHome(files);
  expect(await setup(["opencode", "--hooks"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("rename it"),
  });
  expect((await setup(["opencode", "--remove"])).status).toBe(0);
  expect(readFiles(home)).toEqual(files);
});

test("under Deno, the plugin for OpenCode is written too", async () => {
  const { setup, text } = scratchHome();
  await setup(["opencode", "--hooks"], { command: DENO });
  expect(await text(PLUGIN)).toMatch(/COMMAND = .*main\.ts/);
});

test("it says which clients have no hooks", async () => {
  expect((await scratchHome().setup(["zed", "--hooks"])).stdout).toContain("no hooks for zed");
});

test("hooks get the variables of the server's entry, or setup says why they cannot", async () => {
  const variable = (name) => `\${${name}}`;
  const cursorWith = (path) =>
    scratchHome({
      ".cursor/mcp.json": JSON.stringify({
        mcpServers: { inkwell: { command: BINARY, env: { INKWELL_DATA_PATH: path } } },
      }),
      "work/entries/a.md": "# Deploys need the VPN",
    });
  for (const name of ["userHome", "env:HOME"]) {
    const { env, setup, text } = cursorWith(`${variable(name)}/work`);
    await setup(["cursor", "--hooks"]);
    const [{ command }] = JSON.parse(await text(".cursor/hooks.json")).hooks.sessionStart;
    expect((await run(["-c", command], { command: ["sh"], env, input: "{}" })).stdout).toContain("the VPN");
  }
  expect(await cursorWith(variable("workspaceFolder")).setup(["cursor", "--hooks"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("pass --data-path"),
  });
});

test("Copilot CLI and VS Code share their hooks, which stay until both are removed", async () => {
  const { setup, text } = scratchHome();
  await setup(["copilot", "vscode", "--hooks"]);
  expect((await setup(["vscode", "--remove"])).stdout).toContain("hooks stay, since copilot");
  expect(JSON.parse(await text(".copilot/hooks/inkwell.json")).hooks.Stop).toHaveLength(1);
  await setup(["copilot", "--remove"]);
  expect(await text(".copilot/hooks/inkwell.json")).not.toContain("hook Stop");
});

test("COPILOT_HOME is respected, and VS Code's hooks alone do not make Copilot CLI installed", async () => {
  const { home, setup, text } = scratchHome({ "moved/config.json": "{}" });
  await setup(["vscode", "--hooks"]);
  const named = async (options) =>
    JSON.parse((await setup(["--json", "--hooks"], options)).stdout).clients.map(({ client }) => client);
  expect(await named()).toEqual(["vscode"]);
  expect(await named({ env: { COPILOT_HOME: `${home}/moved` } })).toContain("copilot");
  expect(await text("moved/mcp-config.json")).toContain("inkwell");
  expect(await text("moved/hooks/inkwell.json")).toContain("--client copilot");
});

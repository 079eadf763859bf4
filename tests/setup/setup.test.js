import { expect, test } from "bun:test";
import { chmodSync, copyFileSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratchHome } from "../support/agents.js";
import { automaticKey, serve } from "../support/http.js";
import {
  BINARY,
  connect,
  DENO,
  IS_WINDOWS,
  NO_MODEL,
  ROOT,
  readFiles,
  run,
  writeFiles,
} from "../support/inkwell.js";

const APPLICATIONS =
  { darwin: "Library/Application Support", win32: "AppData/Roaming" }[process.platform] ?? ".config";
const URL = "https://memory.example.com/mcp";
const KEY = "key-0123456789abcdef";
const headers = { Authorization: `Bearer ${KEY}` };
const stdio = { command: BINARY, args: [] };
const CLIENTS = [
  [
    "claude-code",
    ".claude.json",
    "mcpServers",
    { type: "stdio", ...stdio },
    { type: "http", url: URL, headers },
  ],
  [
    "codex",
    ".codex/config.toml",
    "mcp_servers",
    stdio,
    { url: URL, bearer_token_env_var: "INKWELL_API_KEY" },
  ],
  ["gemini", ".gemini/settings.json", "mcpServers", stdio, { type: "http", url: URL, headers }],
  [
    "opencode",
    ".config/opencode/opencode.json",
    "mcp",
    { type: "local", command: [BINARY] },
    { type: "remote", url: URL, oauth: false, headers },
  ],
  [
    "copilot",
    ".copilot/mcp-config.json",
    "mcpServers",
    { type: "stdio", ...stdio },
    { type: "http", url: URL, headers },
  ],
  ["cursor", ".cursor/mcp.json", "mcpServers", stdio, { url: URL, headers }],
  [
    "vscode",
    `${APPLICATIONS}/Code/User/mcp.json`,
    "servers",
    { type: "stdio", ...stdio },
    { type: "http", url: URL, headers },
  ],
  ["zed", ".config/zed/settings.json", "context_servers", stdio, { url: URL, headers }],
  ["windsurf", ".codeium/windsurf/mcp_config.json", "mcpServers", stdio, { serverUrl: URL, headers }],
  [
    "claude-desktop",
    `${APPLICATIONS}/Claude/claude_desktop_config.json`,
    "mcpServers",
    stdio,
    { command: BINARY, args: ["--url", URL], env: { INKWELL_API_KEY: KEY } },
  ],
];

test.each(CLIENTS)(
  "%s: added, switched to a server and back, and removed without a trace",
  async (name, path, key, local, remote) => {
    const isToml = path.endsWith(".toml");
    const original = isToml
      ? `# mine\nmodel = "x" # why\n\n[${key}.other]\ncommand = "o"\n`
      : `// mine\n{\n\t"theme": "dark", // why\n\t"${key}": {\n\t\t"other": { "command": "o" } // keep\n\t}\n}\n`;
    const { setup, text } = scratchHome({ [path]: original });
    const servers = async () => (isToml ? Bun.TOML : Bun.JSONC).parse(await text(path))[key];

    expect((await setup([name, "--dry-run"])).stdout).toContain("would be added");
    expect(await text(path)).toBe(original);
    await setup([name]);
    expect(await servers()).toEqual({ other: { command: "o" }, inkwell: local });
    expect(JSON.parse((await setup(["--json"])).stdout).clients).toMatchObject([
      { client: name, action: "unchanged" },
    ]);

    const { stdout, stderr } = await setup([name, "--url", URL], { env: { INKWELL_API_KEY: KEY } });
    expect((await servers()).inkwell).toEqual(remote);
    expect(stdout + stderr).not.toContain(KEY);
    await setup([name]);
    expect(await text(path)).not.toContain(KEY);
    await setup([name, "--remove"]);
    expect(await text(path)).toBe(original);
  },
);

test("the user's own keys in the entry stay, and one server's key never goes to another", async () => {
  const entry = { command: "old", timeout: 5, env: { MINE: "1" } };
  const { setup, text } = scratchHome({
    ".cursor/mcp.json": JSON.stringify({ mcpServers: { inkwell: entry } }),
  });
  const now = async () => JSON.parse(await text(".cursor/mcp.json")).mcpServers.inkwell;
  await setup(["cursor"]);
  expect(await now()).toEqual({ ...entry, ...stdio });
  await setup(["cursor", "--url", URL, "--api-key", KEY]);
  await setup(["cursor", "--url", "https://memory.example.com"]);
  expect(await now()).toEqual({ timeout: 5, url: URL, headers });
  await setup(["cursor", "--url", "https://other.example.com"]);
  expect(await now()).toEqual({ timeout: 5, url: "https://other.example.com/mcp" });
});

test("a loopback server is reached over stdio, and its automatic key is written nowhere", async () => {
  const { home, env, setup, text } = scratchHome({ ".cursor/mcp.json": "{}", ".codex/config.toml": "" });
  const own = { ...env, INKWELL_AUTH_PATH: "" };
  const { url } = await serve({ env: own, files: { "a.md": "A." } });
  const key = automaticKey(join(home, ".inkwell/auth"));
  const now = async () => JSON.parse(await text(".cursor/mcp.json")).mcpServers.inkwell;
  const overStdio = { command: BINARY, args: ["--url", url] };
  for (const old of [{}, { headers: { Authorization: `Bearer ${key}` } }]) {
    const inkwell = { url: `${url}/mcp`, ...old };
    writeFiles(home, { ".cursor/mcp.json": JSON.stringify({ mcpServers: { inkwell } }) });
    for (const INKWELL_API_KEY of ["", key]) {
      const { stdout } = await setup(["--hooks", "--url", url], { env: { INKWELL_API_KEY } });
      expect(await now()).toEqual(overStdio);
      expect(
        stdout + JSON.stringify([".cursor", ".codex"].map((name) => readFiles(join(home, name)))),
      ).not.toContain(key);
    }
  }
  expect((await (await connect(overStdio.args, { env: own })).call("list")).total).toBe(1);

  await setup(["cursor", "--url", url, "--no-auth"]);
  expect(await now()).toEqual({ url: `${url}/mcp` });
  await setup(["cursor", "--url", url, "--api-key", KEY]);
  await setup(["cursor", "--url", url]);
  expect(await now()).toEqual({ url: `${url}/mcp`, headers });
});

test.skipIf(IS_WINDOWS)("a file that is given a key is closed to other users", async () => {
  const { home, setup } = scratchHome({ ".cursor/mcp.json": "{}" });
  const file = join(home, ".cursor/mcp.json");
  chmodSync(file, 0o644);
  await setup(["cursor", "--url", URL, "--api-key", KEY, "--dry-run"]);
  expect(statSync(file).mode & 0o777).toBe(0o644);
  await setup(["cursor", "--url", URL, "--api-key", KEY]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test.each(["cursor", "opencode"])("%s: a run that drops earlier settings names them", async (name) => {
  const { setup } = scratchHome();
  const notes = async (...flags) =>
    JSON.parse((await setup([name, ...flags, "--json"])).stdout).clients[0].notes.filter((note) =>
      note.includes("drops"),
    );
  expect(await notes("--project", "my shop", "--search-first", "--file-names", "uuid")).toEqual([]);
  expect(await notes("--file-names", "uuid")).toEqual([
    expect.stringMatching(/with: --project 'my shop' --search-first$/),
  ]);
  await notes("--url", URL);
  expect(await notes()).toEqual([expect.stringContaining(`with: --url ${URL}`)]);
});

test("a file that cannot be parsed is left alone, and the other clients are still set up", async () => {
  const broken = {
    ".codex/config.toml": "a = 1\n[oops\n",
    ".cursor/mcp.json": '{\n"a": }',
    ".claude.json": '{"mcpServers": []}',
  };
  const { home, setup } = scratchHome({ ...broken, ".gemini/settings.json": "" });
  const { status, stderr } = await setup([]);
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /no object at mcpServers.*\n.*config.toml cannot be parsed \(line 2.*\n.*mcp.json cannot be parsed \(line 2/,
  );
  expect(readFiles(home)).toEqual({ ...broken, ".gemini/settings.json": expect.stringContaining("inkwell") });
});

test.skipIf(IS_WINDOWS)("a symlink, a file's mode, its byte order mark and its line ends stay", async () => {
  const { home, setup } = scratchHome({ "dotfiles/mcp.json": '\ufeff{\r\n  "a": 1\r\n}\r\n' });
  const [link, file] = [join(home, ".cursor/mcp.json"), join(home, "dotfiles/mcp.json")];
  mkdirSync(join(home, ".cursor"));
  symlinkSync("../dotfiles/mcp.json", link);
  chmodSync(file, 0o640);
  await setup(["cursor"]);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFiles(home)["dotfiles/mcp.json"]).toMatch(/^\ufeff(?:.*\r\n){3}.*inkwell(?:.*\r\n)+$/);
});

test.each([
  ["the binary", [BINARY]],
  ["source under Bun", [process.execPath, join(ROOT, "src/main.ts")]],
  ["source under Deno", DENO],
])("from %s, the server and the hooks that it registers work from another folder", async (_, command) => {
  const { home, env, setup, text } = scratchHome();
  await setup(["claude-code", "--hooks", "--data-path", "it's my $store", ...NO_MODEL], { command });
  const entry = JSON.parse(await text(".claude.json")).mcpServers.inkwell;
  const server = await connect(entry.args, { command: [entry.command], env });
  await server.note("Deploys need the VPN", "The registry is internal.");
  expect(Object.keys(readFiles(join(home, "it's my $store/entries")))).toHaveLength(1);
  const line = JSON.parse(await text(".claude/settings.json")).hooks.SessionStart[0].hooks[0].command;
  expect((await run(["-c", line], { command: ["sh"], env, input: "{}" })).stdout).toContain(
    "Deploys need the VPN",
  );
  await setup(["claude-code", "--remove"]);
  expect(JSON.parse(await text(".claude/settings.json"))).toEqual({});
});

test("hooks join the user's own, follow the server, and leave again", async () => {
  const mine = { hooks: { Stop: [{ hooks: [{ type: "command", command: "say done" }] }] } };
  const original = `${JSON.stringify(mine, null, 2)}\n`;
  const { setup, text } = scratchHome({ ".codex/hooks.json": original });
  expect((await setup(["codex"])).stdout).toContain("--hooks");
  expect(await text(".codex/hooks.json")).toBe(original);
  await setup(["codex", "--hooks"]);
  expect((await setup(["codex", "--hooks"])).stdout).toContain("Hooks unchanged");
  await setup(["codex", "--data-path", "/memory"]);
  const commands = JSON.parse(await text(".codex/hooks.json")).hooks.Stop.map(
    ({ hooks }) => hooks[0].command,
  );
  const line = IS_WINDOWS
    ? expect.stringMatching(/memory\W* hook Stop$/)
    : `${BINARY} --data-path /memory hook Stop`;
  expect(commands).toEqual(["say done", line]);
  await setup(["codex", "--remove"]);
  expect(await text(".codex/hooks.json")).toBe(original);
});

test("it says how to turn off Claude Code's own memory, and how to import it", async () => {
  const { home, setup } = scratchHome({ ".claude/projects/-x/memory/a.md": "A fact." });
  const { stdout } = await setup([]);
  expect(stdout).toContain('"autoMemoryEnabled": false');
  expect(stdout).toContain(`inkwell import ${join(home, ".claude")}`);
});

test("an unknown client, or none on the machine, is refused with the names", async () => {
  const { home, setup } = scratchHome();
  expect(await setup(["cursr"])).toMatchObject({ status: 1, stderr: expect.stringContaining("pass cursor") });
  expect(await setup([])).toMatchObject({ status: 1, stderr: expect.stringContaining("claude-desktop") });
  expect((await setup(["zed", "--remove"])).status).toBe(0);
  expect(readFiles(home)).toEqual({});
});

test("an executable of any name knows its own hooks, and no other program's", async () => {
  const theirs = {
    hooks: { Stop: [{ hooks: [{ type: "command", command: "cd ~/inkwell && other hook Stop" }] }] },
  };
  const { home, setup, text } = scratchHome({ ".codex/hooks.json": JSON.stringify(theirs) });
  const command = [join(home, IS_WINDOWS ? "memo.exe" : "memo")];
  copyFileSync(BINARY, command[0]);
  await setup(["codex", "--hooks"], { command });
  expect((await setup(["codex", "--hooks"], { command })).stdout).toContain("Hooks unchanged");
  await setup(["codex", "--remove"], { command });
  expect(JSON.parse(await text(".codex/hooks.json"))).toEqual(theirs);
});

test.skipIf(IS_WINDOWS).each([
  ["claude-code", ".claude.json", ".claude/settings.json"],
  ["codex", ".codex/config.toml", ".codex/hooks.json"],
])("the hooks of %s use the store that the server's variables name", async (client, servers, hooks) => {
  const variables = { INKWELL_DATA_PATH: "~/work memory", ENGRAM_EMBEDDING_PROVIDER: "none" };
  const toml = Object.entries(variables).map(([name, value]) => `${name} = "${value}"\n`);
  const { env, setup, text } = scratchHome({
    [servers]:
      client === "codex"
        ? `[mcp_servers.inkwell]\ncommand = "old"\n[mcp_servers.inkwell.env]\n${toml.join("")}`
        : JSON.stringify({ mcpServers: { inkwell: { command: "old", env: variables } } }),
    "work memory/entries/a.md": "# Deploys need the VPN",
  });
  await setup([client, "--hooks"]);
  const line = JSON.parse(await text(hooks)).hooks.SessionStart[0].hooks[0].command;
  expect(line).toContain("--embedding-provider none");
  expect((await run(["-c", line], { command: ["sh"], env, input: "{}" })).stdout).toContain(
    "Deploys need the VPN",
  );
});

import { expect, test } from "bun:test";
import { delimiter, dirname, join } from "node:path";
import { scratchHome } from "../support/agents.js";
import { serve } from "../support/http.js";
import { BINARY, NO_MODEL, ROOT, run, writeFiles } from "../support/inkwell.js";
import { clientPath, hasAgents } from "../support/real-agents.js";

// These need no account and call no model.
const OFFLINE = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  INKWELL_API_KEY: "key-for-the-tests-0123456789",
};

function machine() {
  const { home, env, setup, text } = scratchHome({ ".codex/config.toml": "" });
  writeFiles(home, {
    ".claude.json": JSON.stringify({ projects: { [home]: { hasTrustDialogAccepted: true } } }),
  });
  const PATH = [dirname(BINARY), process.env.PATH].join(delimiter);
  const client = async (program, ...args) => {
    const command = [clientPath(program)];
    const { stdout, stderr } = await run(args, { command, cwd: home, env: { ...env, ...OFFLINE, PATH } });
    return stdout + stderr;
  };
  return { home, text, client, setup: (args) => setup(args, { env: { ...OFFLINE, PATH } }) };
}

const CLIENTS = [
  ["claude-code", "claude", /inkwell.*✔ Connected/],
  ["codex", "codex", /inkwell.*enabled/],
  ["gemini", "gemini", /inkwell.* Connected/],
  ["opencode", "opencode", /inkwell.*\bconnected|inkwell \S+mconnected/],
];

for (const [name, program, listed] of CLIENTS)
  test.skipIf(!clientPath(program))(`${name} accepts the server over stdio and over HTTP`, async () => {
    const { setup, client } = machine();
    await setup([name, ...NO_MODEL]);
    expect(await client(program, "mcp", "list")).toMatch(listed);
    const { url } = await serve({ env: OFFLINE });
    await setup([name, "--url", url]);
    const listing = await client(program, "mcp", "list");
    expect(listing).toMatch(listed);
    expect(listing).toContain(url);
  });

test.skipIf(!hasAgents)(
  "the plugin is valid and installs in both, and Claude Code takes its brief",
  async () => {
    const { home, text, client, setup } = machine();
    for (const path of [ROOT, join(ROOT, "plugins/inkwell-hooks")])
      expect(await client("claude", "plugin", "validate", "--strict", path)).toContain("Validation passed");
    for (const [program, verb] of [
      ["claude", "install"],
      ["codex", "add"],
    ]) {
      await client(program, "plugin", "marketplace", "add", ROOT);
      await client(program, "plugin", verb, "inkwell-hooks@inkwell");
      expect(await client(program, "mcp", "list")).toMatch(/inkwell.*(?:Connected|enabled)/);
    }
    const checked = JSON.parse((await setup(["claude-code", "codex", "--check", "--json"])).stdout).clients;
    expect(checked.map(({ server }) => server.text)).toEqual(
      Array(2).fill("from the plugin, starts and reads its store"),
    );
    writeFiles(home, { ".inkwell/knowledge/entries/a.md": "# Deploys need the VPN" });
    await client("claude", "--init-only", "--debug-file", join(home, "log"));
    expect(await text("log")).toContain("Deploys need the VPN");
  },
);

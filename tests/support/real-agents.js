// The real coding agents, each in a home folder of its own and talking to a mock model.
import { expect } from "bun:test";
import { delimiter, dirname, join } from "node:path";
import { scratchHome } from "./agents.js";
import { afterTest, BINARY, cleanEnv, eventually, ROOT, readFiles, requiredInCi, run } from "./inkwell.js";
import { mockModel } from "./mock-model.js";

export const clientPath = (program) =>
  Bun.which(program, { PATH: process.env.INKWELL_TEST_CLIENTS ?? process.env.PATH });

export const hasAgents = requiredInCi(
  clientPath("claude") && clientPath("codex"),
  "claude and codex are missing; run . .ci/install-agents.sh",
);

const codexConfig = (url) => `model_provider = "mock"
approval_policy = "never"
check_for_update_on_startup = false
model_auto_compact_token_limit = 50000
[analytics]
enabled = false
[features]
apps = false
daemon_auto_start = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
`;

const GEMINI_SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  model: { name: "gemini-2.5-flash" },
  tools: { useRipgrep: false },
};

const opencodeFiles = (url) => ({
  ".config/opencode/opencode.json": JSON.stringify({
    autoupdate: false,
    share: "disabled",
    snapshot: false,
    lsp: false,
    formatter: false,
    model: "anthropic/mock",
    enabled_providers: ["anthropic"],
    agent: { title: { disable: true } },
    provider: {
      anthropic: {
        options: { baseURL: `${url}/v1` },
        models: { mock: { limit: { context: 50_000, output: 1000 } } },
      },
    },
  }),
  // Otherwise it fetches this package before it loads any plugin.
  ".config/opencode/node_modules/.keep": "",
  ".config/opencode/package-lock.json": JSON.stringify({
    packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } },
  }),
});

const codexScript = (call) => ({ tool: "exec", input: `text(await tools.${call})` });

/** How to start each agent, and the replies with which the model makes it act. */
export const AGENTS = {
  "claude-code": {
    program: "claude",
    installVerb: "install",
    headless: ["--allowedTools", "Bash,Write,Agent", "-p"],
    command: (command) => ({ tool: "Bash", input: { command } }),
    read: (file_path) => ({ tool: "Read", input: { file_path } }),
    create: (file_path) => ({ tool: "Write", input: { file_path, content: "x\n" } }),
    delegate: (prompt) => [
      { tool: "Agent", input: { description: "Help", prompt, run_in_background: false } },
    ],
  },
  codex: {
    program: "codex",
    installVerb: "add",
    // The hooks and the commands are the test's own, and Codex's sandbox does not start in every container.
    headless: ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"],
    command: (cmd) => codexScript(`exec_command(${JSON.stringify({ cmd, login: false })})`),
    create: (path) =>
      codexScript(
        `apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`)})`,
      ),
    delegate: (message) => [
      {
        tool: "spawn_agent",
        namespace: "collaboration",
        input: { task_name: "help", message, fork_turns: "none" },
      },
      { tool: "wait_agent", namespace: "collaboration", input: {} },
    ],
  },
  gemini: {
    program: "gemini",
    headless: ["--yolo"],
    terminal: ["--yolo", "--prompt-interactive"],
    read: (file_path) => ({ tool: "read_file", input: { file_path } }),
    command: (command) => ({ tool: "run_shell_command", input: { command } }),
    create: (file_path) => ({ tool: "write_file", input: { file_path, content: "x\n" } }),
    inkwell: (tool, input) => ({ tool: `mcp_inkwell_${tool}`, input }),
  },
  opencode: {
    program: "opencode",
    headless: ["run"],
    terminal: ["--prompt"],
    read: (filePath) => ({ tool: "read", input: { filePath } }),
    command: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    create: (filePath) => ({ tool: "write", input: { filePath, content: "x\n" } }),
    inkwell: (tool, input) => ({ tool: `inkwell_${tool}`, input }),
    delegate: (prompt) => [
      { tool: "task", input: { description: "Help", prompt, subagent_type: "general" } },
    ],
  },
  opencode2: {
    program: "opencode2",
    client: "opencode",
    // Otherwise it leaves a server running.
    headless: ["run", "--standalone"],
    terminal: ["--standalone", "--prompt"],
    read: (path) => ({ tool: "read", input: { path } }),
    command: (command) => ({ tool: "shell", input: { command } }),
    create: (path) => ({ tool: "write", input: { path, content: "x\n" } }),
    inkwell: (tool, input) => ({
      tool: "execute",
      input: { code: `return await tools.inkwell.${tool}(${JSON.stringify(input)})` },
    }),
    delegate: (prompt) => [{ tool: "subagent", input: { description: "Help", prompt, agent: "general" } }],
  },
  copilot: {
    program: "copilot",
    headless: ["--silent"],
    terminal: ["--interactive"],
    // It writes its transcript only in a pause, which any real model leaves.
    beforeReply: async (home) => {
      const transcripts = () => Object.values(readFiles(join(home, ".copilot/session-state"))).join();
      await eventually(() => expect(transcripts()).toContain('"system.message"'));
    },
    read: (path) => ({ tool: "view", input: { path } }),
    command: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    create: (path) => ({ tool: "create", input: { path, file_text: "x\n" } }),
    inkwell: (tool, input) => ({ tool: `inkwell-${tool}`, input }),
    delegate: (prompt) => [
      { tool: "task", input: { name: "help", description: "Help", prompt, agent_type: "general-purpose" } },
    ],
  },
};

/** Sets an agent up to work in a `project()`, by `setup --hooks` or with the plugin. `reply` is the model's. */
export async function realAgent(name, { root, args, data }, reply, { plugin = false } = {}) {
  const { program, client: known = name, installVerb, headless, terminal, beforeReply } = AGENTS[name];
  const { url, requests } = mockModel(async (request) => {
    await beforeReply?.(home.home);
    return reply(request);
  });
  const home = scratchHome({
    ".codex/config.toml": codexConfig(url),
    ".gemini/settings.json": JSON.stringify(GEMINI_SETTINGS),
    ...opencodeFiles(url),
  });
  const env = {
    ...home.env,
    PATH: [dirname(BINARY), process.env.PATH].join(delimiter),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_TMPDIR: home.home,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "mock",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DB: undefined,
    // It also stands for trusting the folder.
    COPILOT_ALLOW_ALL: "true",
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: "mock",
    COPILOT_MODEL: "claude-sonnet-4.5",
    PWD: root,
    TMPDIR: home.home,
    // Whatever else an agent wants from the network ends at the mock.
    ...{ HTTPS_PROXY: url, https_proxy: url, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" },
    ...(plugin && { INKWELL_DATA_PATH: data, INKWELL_EMBEDDING_PROVIDER: "none" }),
  };
  const client = async (words, input) => {
    const { status, stdout, stderr } = await run(words, {
      command: [clientPath(program)],
      cwd: root,
      env,
      input,
    });
    if (status !== 0) throw new Error(`${program} exited ${status}: ${stdout}${stderr}`);
    return stdout.trim();
  };
  if (plugin) {
    await client(["plugin", "marketplace", "add", ROOT]);
    await client(["plugin", installVerb, "inkwell-hooks@inkwell"]);
  } else await home.setup([known, "--hooks", ...args]);
  /** Starts it as a user would, in a terminal. */
  const inTerminal = (prompt) => {
    const child = Bun.spawn([clientPath(program), ...terminal, prompt], {
      cwd: root,
      env: cleanEnv({ ...env, TERM: "xterm-256color", CI: undefined, GITHUB_ACTIONS: undefined }),
      terminal: { cols: 120, rows: 40, data() {} },
    });
    afterTest(async () => {
      child.kill("SIGKILL");
      await child.exited;
      child.terminal.close();
    });
  };
  const check = async () =>
    JSON.parse((await home.setup([known, "--check", "--json"], { env })).stdout).clients[0];
  return {
    env,
    requests,
    check,
    inTerminal,
    ask: (prompt, ...flags) => client([...headless, ...flags], prompt),
  };
}

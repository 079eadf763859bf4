import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { claudeFolder, codexFolder, copilotFolder } from "../base/client-folders.ts";
import { copilotHooksFiles } from "../hooks/dialects/copilot.ts";
import { cursorHooksFile } from "../hooks/dialects/cursor.ts";
import {
  CLAUDE_HOOKS,
  CODEX_HOOKS,
  COPILOT_HOOKS,
  CURSOR_HOOKS,
  GEMINI_HOOKS,
  type HookFormat,
} from "./hook-formats.ts";

/** How a client starts Inkwell. Credentials travel in `env`, since any user can read a command line. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Remote {
  url: string;
  headers?: { Authorization: string };
}

export interface Client {
  name: string;
  /** The config file, and the key in it that lists MCP servers. */
  file: string;
  key: string;
  /** If absent, the entry is the `Launch` itself. */
  stdio?(launch: Launch): Record<string, unknown>;
  /** If absent, the client reaches a remote server through `inkwell --url`. */
  http?(remote: Remote): Record<string, unknown>;
  /** Without a format, the file is the plugin for OpenCode. `note` is shown when the hooks change. */
  hooks?: { file: string; format?: HookFormat; note?: string };
  /** Where it lists the plugins that are on, if it can have Inkwell's. */
  plugins?: { file: string; key: string };
  /** Paths that exist if the client is installed; by default the folder of `file`. */
  installPaths?: string[];
}

const DESKTOP_FILE = "claude_desktop_config.json";

const typedStdio = (launch: Launch) => ({ type: "stdio", ...launch });
const typedHttp = (remote: Remote) => ({ type: "http", ...remote });

/** A client that has moved is listed once for each of its homes. */
export function allClients(): Client[] {
  const { env, platform } = process;
  const home = homedir();
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const roaming = platform === "win32" ? env.APPDATA || join(home, "AppData", "Roaming") : undefined;
  const applications =
    roaming ?? (platform === "darwin" ? join(home, "Library", "Application Support") : config);
  const claude = join(env.CLAUDE_CONFIG_DIR || home, ".claude.json");
  const codex = codexFolder();
  const opencode = join(config, "opencode", "opencode.json");
  const gemini = join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json");
  const desktop = join(applications, "Claude", DESKTOP_FILE);
  return [
    {
      name: "claude-code",
      file: claude,
      key: "mcpServers",
      stdio: typedStdio,
      http: typedHttp,
      hooks: { file: join(claudeFolder(), "settings.json"), format: CLAUDE_HOOKS },
      plugins: { file: join(claudeFolder(), "settings.json"), key: "enabledPlugins" },
      installPaths: [claude, claudeFolder()],
    },
    {
      name: "codex",
      file: join(codex, "config.toml"),
      key: "mcp_servers",
      // Codex refuses to start a server whose variable is not set.
      http: ({ url, headers }) => ({ url, bearer_token_env_var: headers && "INKWELL_API_KEY" }),
      hooks: {
        file: join(codex, "hooks.json"),
        format: CODEX_HOOKS,
        note: "Codex runs new hooks once you have trusted them, under /hooks.",
      },
      plugins: { file: join(codex, "config.toml"), key: "plugins" },
    },
    {
      name: "gemini",
      file: gemini,
      key: "mcpServers",
      http: typedHttp,
      hooks: { file: gemini, format: GEMINI_HOOKS },
    },
    {
      name: "opencode",
      file: existsSync(`${opencode}c`) ? `${opencode}c` : opencode,
      key: "mcp",
      stdio: ({ command, args, env }) => ({ type: "local", command: [command, ...args], environment: env }),
      http: ({ url, headers }) => ({ type: "remote", url, oauth: false, headers }),
      hooks: { file: join(config, "opencode", "plugins", "inkwell.js") },
    },
    {
      name: "copilot",
      file: join(copilotFolder(), "mcp-config.json"),
      key: "mcpServers",
      stdio: typedStdio,
      http: typedHttp,
      hooks: { file: copilotHooksFiles()[0], format: COPILOT_HOOKS },
      // The folder may hold only VS Code's hooks.
      installPaths: ["config.json", "settings.json", "mcp-config.json"].map((name) =>
        join(copilotFolder(), name),
      ),
    },
    {
      name: "cursor",
      file: join(home, ".cursor", "mcp.json"),
      key: "mcpServers",
      http: (remote) => ({ ...remote }),
      hooks: { file: cursorHooksFile(), format: CURSOR_HOOKS },
    },
    ...[...new Set(copilotHooksFiles())].map((file) => ({
      name: "vscode",
      file: join(applications, "Code", "User", "mcp.json"),
      key: "servers",
      stdio: typedStdio,
      http: typedHttp,
      hooks: { file, format: COPILOT_HOOKS },
    })),
    {
      name: "zed",
      file: roaming ? join(roaming, "Zed", "settings.json") : join(config, "zed", "settings.json"),
      key: "context_servers",
      http: (remote) => ({ ...remote }),
    },
    {
      name: "windsurf",
      file: join(home, ".codeium", "windsurf", "mcp_config.json"),
      key: "mcpServers",
      http: ({ url, headers }) => ({ serverUrl: url, headers }),
    },
    {
      // Its new name is Devin Desktop.
      name: "windsurf",
      file: join(roaming ?? config, "devin", "mcp_config.json"),
      key: "mcpServers",
      http: (remote) => ({ ...remote }),
    },
    { name: "claude-desktop", file: desktop, key: "mcpServers" },
    ...(roaming ? packagedDesktops(desktop) : []),
  ];
}

/** The MSIX build has a private copy of the folder. Until the file is in there, it reads the `shared` one. */
function packagedDesktops(shared: string): Client[] {
  const packages = join(process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "Packages");
  const names = existsSync(packages)
    ? readdirSync(packages).filter((name) => name.startsWith("Claude_"))
    : [];
  return names.map((name) => {
    const file = join(packages, name, "LocalCache", "Roaming", "Claude", DESKTOP_FILE);
    // A new private file would hide the servers in the shared one.
    const installPaths = [existsSync(shared) ? file : join(packages, name)];
    return { name: "claude-desktop", file, key: "mcpServers", installPaths };
  });
}

export function isInstalled({ file, installPaths = [dirname(file)] }: Client): boolean {
  return installPaths.some((path) => existsSync(path));
}

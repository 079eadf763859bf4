import { type Command, flagValue } from "../command.ts";

export const AGENT_COMMANDS: Command[] = [
  {
    name: "setup",
    summary: "Register Inkwell with a coding agent, or with each one that is installed",
    usage: "[claude-code|codex|gemini|opencode|copilot|cursor|vscode|zed|windsurf|claude-desktop]",
    options: {
      hooks: { help: "Install the hooks too (not for zed, windsurf and claude-desktop)" },
      conversations: { help: "Let it read past conversations, without asking; =false says no" },
      check: {
        help: "Say whether each client's server and hooks work, and exit 1 if something needs mending",
      },
      "dry-run": { help: "Show what would change, and write nothing" },
      remove: { help: "Take the server and its hooks out again" },
    },
    examples: [
      "setup --hooks",
      "setup --check",
      "setup cursor --entries-path ~/vault",
      "setup codex --url https://memory.example.com",
    ],
    run: async (invocation) => (await import("../setup.ts")).runSetup(invocation),
  },
  {
    name: "conversations",
    summary: "Let Inkwell read your agents' past conversations, stop that, or show what it has found",
    usage: "[on|off|status]",
    examples: ["conversations on", "conversations status"],
    run: async (invocation) => (await import("../conversations.ts")).runConversations(invocation),
  },
  {
    name: "hook",
    summary: "Answer a coding agent's hook, given as JSON on stdin",
    usage:
      "<SessionStart|SubagentStart|UserPromptSubmit|PreToolUse|PostToolUse|PostToolUseFailure|PreCompact|Stop|SessionEnd>",
    options: {
      client: {
        placeholder: "name",
        help: "Whose event it is: gemini, opencode, copilot (also for VS Code) or cursor; otherwise Claude Code's or Codex's",
      },
    },
    examples: ["hook SessionStart < event.json"],
    neverFails: true,
    run: async ({ positionals, settings, flags }) =>
      (await import("../../hooks/run-hook.ts")).runHook(
        positionals[0] ?? "",
        settings,
        flagValue({ flags }, "client"),
      ),
  },
];

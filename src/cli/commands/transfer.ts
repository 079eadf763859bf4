import type { Command } from "../command.ts";

export const TRANSFER_COMMANDS: Command[] = [
  {
    name: "import",
    summary: "Copy in another memory, a folder of Markdown, or an export",
    usage: "<path>",
    options: { "dry-run": { help: "Say what would be imported, and write nothing" } },
    examples: ["import ~/.claude --dry-run", "import memory.jsonl", "import ~/notes --project billing"],
    run: async (invocation) => (await import("../transfer.ts")).runImport(invocation),
  },
  {
    name: "export",
    summary: "Write every entry as JSON Lines that import reads back",
    usage: "[file]",
    examples: ["export > memory.jsonl", "export memory.jsonl"],
    run: async (invocation) => (await import("../transfer.ts")).runExport(invocation),
  },
];

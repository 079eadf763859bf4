import { invalid } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { expandPath } from "../../settings/flags.ts";
import { type Command, flagValue } from "../command.ts";
import { printable } from "../terminal.ts";

export const STORE_COMMANDS: Command[] = [
  {
    name: "init",
    summary: "Keep this project's memory in its repository, and read its ADRs and rules",
    usage: "[entry...]",
    options: {
      adopt: {
        help: "Move the project's entries there from your own store without asking, or only those that you name",
      },
    },
    examples: ["init", "init --adopt"],
    run: async (invocation) => (await import("../init.ts")).runInit(invocation),
  },
  {
    name: "trust",
    summary: "Let the pins and commands in this repository's .inkwell/ act",
    options: { remove: { help: "Stop that again" } },
    examples: ["trust", "trust --remove"],
    run: async (invocation) => (await import("../trust.ts")).runTrust(invocation),
  },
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
  {
    name: "backup",
    summary: "Copy entries, history and teams into a new data path, while others go on writing",
    options: { dest: { placeholder: "path", help: "A folder that is empty or does not exist yet" } },
    examples: ["backup --dest ~/backups/inkwell-2026-03-02"],
    async run(invocation) {
      const dest = flagValue(invocation, "dest");
      if (!dest || invocation.positionals.length)
        throw invalid("backup takes its folder as a flag; pass --dest <path>.");
      if (invocation.settings.url)
        throw invalid(
          "backup copies a folder on this machine; run it on the server, or leave out --url and INKWELL_URL.",
        );
      const { backUpStore } = await import("../../wiring/backup.ts");
      const result = await backUpStore(invocation.settings, expandPath(dest));
      const lines = [
        `Copied ${plural(result.files, "file")} to ${result.dest}; pass it as --data-path to use it${invocation.settings.entriesPath ? ", without --entries-path" : ""}.`,
        ...(result.skipped ?? []).map((path) => `Not copied, since it is not a plain file: ${path}`),
        ...(result.other_vaults ?? []).map(
          (path) =>
            `Not copied, though this data path has served it: ${path}; to back it up, pass it as --entries-path.`,
        ),
      ];
      await invocation.print(result, () => printable(lines.join("\n")));
      return undefined;
    },
  },
  {
    name: "model",
    summary: "Show or change the store's model and language, for every process that uses it",
    usage: "[name]",
    examples: [
      "model",
      "model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
      "model nomic-embed-text --embedding-url http://localhost:11434",
      "model bundled",
      "model --language german",
    ],
    run: async (invocation) => (await import("../model.ts")).runModel(invocation),
  },
  {
    name: "fetch-model",
    summary: "Download, unpack and try the model now, so that no later start has to",
    examples: ["fetch-model", "fetch-model --embedding-model minishlab/potion-multilingual-128M"],
    run: async (invocation) => (await import("../fetch-model.ts")).fetchModel(invocation),
  },
];

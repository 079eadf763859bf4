import { InkwellError } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { expandPath } from "../../settings/flags.ts";
import { type Command, flagValue } from "../command.ts";
import { printable } from "../terminal.ts";

export const BACKUP_COMMANDS: Command[] = [
  {
    name: "backup",
    summary: "Copy entries, history and teams into a new data path, while others go on writing",
    options: { dest: { placeholder: "path", help: "A folder that is empty or does not exist yet" } },
    examples: ["backup --dest ~/backups/inkwell-2026-03-02"],
    async run(invocation) {
      const dest = flagValue(invocation, "dest");
      if (!dest || invocation.positionals.length)
        throw new InkwellError("invalid", "backup takes its folder as a flag; pass --dest <path>.");
      if (invocation.settings.url) {
        throw new InkwellError(
          "invalid",
          "backup copies a folder on this machine; run it on the server, or leave out --url and INKWELL_URL.",
        );
      }
      const { backUpStore } = await import("../../wiring/backup.ts");
      const result = await backUpStore(invocation.settings, expandPath(dest));
      const lines = [
        `Copied ${plural(result.files, "file")} to ${result.dest}; pass it as --data-path to use it.`,
        ...(result.skipped ?? []).map((path) => `Not copied, since it is not a plain file: ${path}`),
      ];
      await invocation.print(result, () => printable(lines.join("\n")));
      return undefined;
    },
  },
];

import { invalid } from "../../base/errors.ts";
import type { Command } from "../command.ts";

export function aboutCommands(allCommands: () => Promise<Command[]>): Command[] {
  return [
    {
      name: "completions",
      summary: "Print the completion script for bash, zsh or fish",
      usage: "<shell>",
      examples: [
        "completions bash > ~/.local/share/bash-completion/completions/inkwell",
        "completions fish | source",
      ],
      async run({ positionals: [shell = ""], print }) {
        const { COMPLETIONS } = await import("../completions.ts");
        const script = Object.hasOwn(COMPLETIONS, shell) && COMPLETIONS[shell]?.(await allCommands());
        if (!script) throw invalid("completions needs a shell that it knows; pass bash, zsh or fish.");
        await print({ script }, () => script);
      },
    },
    {
      name: "licences",
      summary: "Print the licences of Inkwell and of all that it carries",
      examples: ["licences"],
      async run({ print }) {
        const text = (await import("../../runtime/assets.ts")).readAsset("licences.txt").toString();
        await print({ text }, () => text);
      },
    },
  ];
}

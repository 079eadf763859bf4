import { invalid } from "../base/errors.ts";
import { clip, closest } from "../base/text.ts";
import { FLAG_LIST } from "../settings/definitions.ts";
import { flagName, switchValue } from "../settings/flags.ts";
import type { Option } from "./command.ts";

export const GLOBAL_OPTIONS: Record<string, Option> = {
  ...Object.fromEntries(FLAG_LIST.map(([key, flag]) => [flagName(key), flag])),
  json: { help: "Print the result as JSON" },
  help: { help: "Show help" },
  version: { help: "Show the version" },
};

const SHORT: Record<string, string> = { "-h": "--help", "-V": "--version", "-v": "--version" };
// Only `--name` is a flag: people search for and store text like `-word`, `-rf` and `--- text`.
const FLAG = /^--([a-z][\w-]*)(?:=(.*))?$/is;

/** The index of the subcommand, after any global flags; -1 if there is none. */
export function commandIndex(argv: string[]): number {
  for (let i = 0; i < argv.length; i++) {
    const [flag, name, value] = FLAG.exec(SHORT[argv[i] ?? ""] ?? argv[i] ?? "") ?? [];
    if (!flag) return i;
    const option = GLOBAL_OPTIONS[flagName(name ?? "")];
    if (!option) return -1;
    if (value === undefined && option.placeholder) i++;
  }
  return -1;
}

/** Node's `parseArgs` refuses a value that starts with a dash, as Markdown often does. */
export function parseArgv(argv: string[], options: Record<string, Option>, helpCommand: string) {
  const flags = new Map<string, string[]>();
  const positionals: string[] = [];
  const rest = [...argv];
  for (let token = rest.shift(); token !== undefined; token = rest.shift()) {
    if (token === "--") {
      positionals.push(...rest.splice(0));
      continue;
    }
    const [, typed, inline] = FLAG.exec(SHORT[token] ?? token) ?? [];
    if (!typed) {
      positionals.push(token);
      continue;
    }
    const name = flagName(typed);
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) {
      const guess = closest(name, Object.keys(options));
      throw invalid(
        `There is no flag --${clip(typed, 60)}; ${guess ? `use --${guess}, or ` : ""}see "${helpCommand}".`,
      );
    }
    const next = rest[0] ?? "";
    const takesNext = option.placeholder
      ? !Object.hasOwn(options, FLAG.exec(next)?.[1] ?? "")
      : /^(?:true|false)$/.test(next);
    const value =
      inline ?? (takesNext ? rest.shift() : undefined) ?? (option.placeholder ? undefined : "true");
    if (value === undefined)
      throw invalid(`--${name} needs a value; pass it as --${name}=<${option.placeholder}>.`);
    if (!option.placeholder && switchValue(value) === undefined)
      throw invalid(`--${name} cannot be "${clip(value, 60)}"; pass true or false.`);
    flags.set(name, [...(flags.get(name) ?? []), value]);
  }
  return { flags, positionals };
}

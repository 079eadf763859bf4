// The patterns in an entry's `commands`, and whether a shell command line would run one of them.

import { type Command, parse } from "unbash";
import { LIMITS } from "../base/limits.ts";
import { escapeRegExp } from "../base/text.ts";

/** Programs that run their arguments as a command, each with those of its options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    sudo: "-u -g",
    doas: "-u",
    env: "-u -C",
    command: "",
    exec: "",
    nohup: "",
    nice: "-n",
    time: "",
    timeout: "-k -s",
    xargs: "-n -I -P -L -d",
    npx: "-p",
    bunx: "-p",
    uvx: "--from",
  }).map(([program, options]) => [program, options.split(" ")]),
);
const SHELL = /^(?:ba|z|k|da)?sh$/;
/** A program with the word after which it runs another. */
const RUNNER = /^(?:(?:uv|poetry|pipenv|pdm) run|(?:bundle|pnpm|npm|yarn) exec|python[\d.]* -m)$/;
const DEEPEST_SCRIPT = 3;
/** Stands for a space inside a word, so that the words of a quoted message are not taken for arguments. */
const INNER_SPACE = "\0";

const programOf = (path: string) => path.replace(/^.*[\\/]|\.(?:exe|cmd)$/gi, "");
const lineOf = (words: string[]) => words.map((word) => word.replace(/\s+/g, INNER_SPACE)).join(" ");

/** Why a pattern cannot be used, with the remedy. */
export function faultOfPattern(pattern: string): string | undefined {
  if (pattern.length > LIMITS.patternCharacters) return "is over 200 characters; end it with * instead";
  if (/^\w+\(.*\)$/.test(pattern))
    return 'is in a client\'s own syntax; give only the command, as in "npm install*"';
  const [words = [], second] = simpleCommands(pattern);
  if (second) return "has several commands; give each its own pattern";
  const [program = ""] = words;
  const isSpecific = program.startsWith("*")
    ? /[\p{L}\p{N}]{4}/u.test(words.join(" "))
    : /\w\w/.test(program);
  const isOnlyWrapper = WRAPPERS.has(program.replace("*", "")) && !/^(?:sudo|doas)/.test(program);
  return isSpecific && !(isOnlyWrapper && !/\w/.test(words.slice(1).join("")))
    ? undefined
    : 'matches nearly every command; start it with the program, as in "npm install*"';
}

/** Nothing is run or expanded, so a command that is built from a variable goes unseen. */
export function commandTest(line: string): (pattern: string) => boolean {
  const commands = simpleCommands(line).flatMap((words) => formsOf(words));
  return (pattern) => {
    if (faultOfPattern(pattern)) return false;
    const wanted = lineOf(simpleCommands(pattern)[0] ?? []).replace(/^\.\//, "");
    // Only a pattern with a quoted text of its own looks inside such texts.
    const isVisible = (word: string) => wanted.includes(INNER_SPACE) || !/\s/.test(word);
    return commands.some((words) =>
      fits(wanted, lineOf(words.map((word) => (isVisible(word) ? word : '""')))),
    );
  };
}

/** The words of each command, wherever it stands: in a list, a pipe, a loop or a substitution. */
function simpleCommands(line: string): string[][] {
  const found: string[][] = [];
  // The parser's nodes are lazy, and make their children when they are serialised.
  JSON.stringify(parse(line), (_, node) => {
    const { name, suffix = [] }: Partial<Command> = node?.type === "Command" ? node : {};
    const args = suffix.flatMap((part) =>
      part.type === "Word" ? part.value : part.type === "Assignment" ? part.text : [],
    );
    if (name) found.push([name.value, ...args]);
    return node;
  });
  return found;
}

/** The command as written, without its program's folder or first options, and whatever it runs in turn. */
function formsOf([path = "", ...args]: string[], depth = 0): string[][] {
  const program = programOf(path);
  const own = [path.replace(/^\.\//, ""), program].flatMap((name) =>
    [args, withoutLeadingOptions(args)].map((rest) => [name, ...rest]),
  );
  const inner = depth < DEEPEST_SCRIPT ? commandsRunBy(program, args) : [];
  return [...own, ...inner.flatMap((words) => formsOf(words, depth + 1))];
}

/** As in `git -C web push`. An option is taken to have a value unless it is the last but one word, or has `=` or `no-`. */
function withoutLeadingOptions(args: string[]): string[] {
  const [first = "", second = ""] = args;
  if (!first.startsWith("-")) return args;
  const hasValue = !/=|^--no-/.test(first) && !second.startsWith("-") && args.length > 2;
  return withoutLeadingOptions(args.slice(hasValue ? 2 : 1));
}

function commandsRunBy(program: string, args: string[]): string[][] {
  if (program === "eval") return simpleCommands(args.join(" "));
  const script = SHELL.test(program) && args.find((_, i) => /^-[a-z]*c$/.test(args[i - 1] ?? ""));
  if (script) return simpleCommands(script);
  if (RUNNER.test(`${program} ${args[0]}`)) return [args.slice(1)];
  const valued = SHELL.test(program) ? [] : WRAPPERS.get(program);
  // `command -v` only looks a program up.
  if (!valued || (program === "command" && /^-v$/i.test(args[0] ?? ""))) return [];
  const start = args.findIndex(
    (word, i) => !/^(?:-|\w+=|\d)/.test(word) && !valued.includes(args[i - 1] ?? "-"),
  );
  return start < 0 ? [] : [args.slice(start)];
}

/** `*` stands for any text, but at the edge of a word it does not lengthen that. Each piece is sought once, in order. */
function fits(pattern: string, line: string): boolean {
  const pieces = pattern.split(/\*+/);
  const text = pattern.endsWith(" *") ? `${line} ` : line;
  let at = 0;
  return pieces.every((piece, i) => {
    const [previous, next] = [pieces[i - 1], pieces[i + 1]];
    const startsWord = /^\w/.test(piece) && !/\S$/.test(previous ?? "");
    const endsWord = /\w$/.test(piece) && !/^\S/.test(next ?? "");
    const search = new RegExp(
      [
        i === 0 ? "^" : startsWord ? "(?<!\\w)" : "",
        escapeRegExp(piece),
        next === undefined ? "$" : endsWord ? "(?!\\w)" : "",
      ].join(""),
      "g",
    );
    search.lastIndex = at;
    const isThere = search.test(text);
    at = search.lastIndex;
    return isThere;
  });
}

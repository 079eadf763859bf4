// Reads which scripts a command line runs, and where.
import { posix } from "node:path";

export interface Call {
  /** Such as `npm run`, `pnpm` or `make`. */
  runner: string;
  script: string;
  /** Where an earlier `cd`, or an option such as `-C`, sends it. */
  folder?: string;
  /** The package that an option such as `--filter` picks; `*` for several. */
  workspace?: string;
}

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const RUNS_AT_ONCE = /^(?:make|just|task|rake|gradlew?)$/;
const RUNS_AFTER: Record<string, string> = {
  deno: "task",
  composer: "run",
  poetry: "run",
  pdm: "run",
  uv: "run",
  mise: "run",
  tox: "-e",
};
const FOLDER_OPTION = /^(?:-C|--(?:prefix|dir|cwd|directory))$/;
const WORKSPACE_OPTION = /^(?:-F|--filter|--workspace|workspace)$/;
const EVERY_WORKSPACE = /^(?:-r|-w|-ws|--recursive|--workspaces|--workspace-root|workspaces)$/;
/** With one of these, it is unknown which file is read, or a missing script is no error. */
const UNKNOWN_OPTION = /^(?:-[fdg]|--(?:file|justfile|taskfile|global|if-present))$/;
const OWN_COMMAND =
  /^(?:add|audit|bin|cache|ci|config|create|dedupe|deploy|dlx|doctor|env|exec|fetch|help|i|import|info|init|install|link|list|login|ls|outdated|pack|patch|pm|prune|publish|rebuild|remove|setup|store|uninstall|unlink|up|update|upgrade|version|why|x)$/;

/** The words of each command in a line, without a prompt or leading variables. */
export function commandsIn(line: string): string[][] {
  return line
    .replace(/"[^"]*\s[^"]*"|'[^']*\s[^']*'/g, "…")
    .split(/&&|\|\|?|;/)
    .map((command) =>
      command
        .replace(/^[\s(]*(?:[$>] )?(?:\w+=\S* +|sudo |time )*|["']|\)\s*$/g, "")
        .trim()
        .split(/\s+/),
    );
}

/** Where a command leaves the shell. A folder that cannot be known is `?`. */
export function folderAfter([program, target = "?"]: string[], folder?: string): string | undefined {
  if (program !== "cd") return folder;
  return /^[\w.@][\w./@-]*$/.test(target) && folder !== "?" ? posix.join(folder ?? "", target) : "?";
}

export function callOf([written = "", ...words]: string[], folder?: string): Call | undefined {
  const program = written.replace(/^\.\//, "");
  if (!PACKAGE_MANAGER.test(program) && !RUNS_AT_ONCE.test(program) && !Object.hasOwn(RUNS_AFTER, program))
    return undefined;
  const call: Call = { runner: program, script: "", folder };
  for (let i = 0; i < words.length && words[i] !== "--"; i++) {
    const [word = "", given] = (words[i] as string).split("=");
    const value = () => given ?? words[++i] ?? "?";
    // What follows the script is the script's own, except with these two.
    if (call.script && program !== "npm" && program !== "make") break;
    if (
      call.runner === program &&
      !call.script &&
      /^run(?:-script)?$/.test(word) &&
      PACKAGE_MANAGER.test(program)
    )
      call.runner = `${program} run`;
    else if (call.runner === program && word === RUNS_AFTER[program]) call.runner = `${program} ${word}`;
    else if (FOLDER_OPTION.test(word)) call.folder = folderAfter(["cd", value()], call.folder);
    else if (WORKSPACE_OPTION.test(word) || (program === "npm" && word === "-w")) call.workspace = value();
    else if (EVERY_WORKSPACE.test(word)) call.workspace = "*";
    else if (UNKNOWN_OPTION.test(word)) return undefined;
    else if (!word.startsWith("-") && given === undefined) call.script ||= word;
  }
  return call.folder !== "?" && /^[a-z_][\w:-]*\w$/i.test(call.script) && isScript(call) ? call : undefined;
}

function isScript({ runner, script }: Call): boolean {
  if (runner === "npm") return script === "test";
  if (runner === "bun" && /^(?:test|build)$/.test(script)) return false;
  return PACKAGE_MANAGER.test(runner) ? !OWN_COMMAND.test(script) : !Object.hasOwn(RUNS_AFTER, runner);
}

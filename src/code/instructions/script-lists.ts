// What a runner's own file defines.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { scriptIn } from "../locate/index.ts";
import { hasScriptsOf } from "../mentions/index.ts";
import type { Tree } from "../repository/index.ts";
import type { Source } from "../source/index.ts";
import type { Call } from "./commands.ts";

const FILES: [runner: RegExp, names: string[]][] = [
  [/^(?:npm|pnpm|yarn|bun)/, ["package.json"]],
  [/^deno/, ["deno.json", "deno.jsonc", "package.json"]],
  [/^composer/, ["composer.json"]],
  [/^(?:poetry|pdm|uv|tox)/, ["pyproject.toml", "tox.ini"]],
  [/^make/, ["GNUmakefile", "makefile", "Makefile"]],
  [/^just/, ["justfile", "Justfile", ".justfile"]],
  [/^task/, ["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"]],
  [/^mise/, ["mise.toml", ".mise.toml"]],
  [/^rake/, ["Rakefile"]],
  [/^gradle/, ["build.gradle", "build.gradle.kts"]],
];
const MAKE_RULE = /^([^\s:=#][^:=#\n]*)::?(?![:=])/gm;
const JUST_RECIPE = /^(?:alias +([\w-]+)|mod\?? +([\w-]+)|@?([\w-]+)(?: (?:(?!:=).)*)?:(?!=))/gm;
const INCLUDE = /^[ \t]*(?:[-s]?include|import\??) +(.+)/gm;

/** Names that a package manager would not take for a dependency's program. */
const SURELY_SCRIPT = /:|^(?:build|check|clean|dev|fmt|format|generate|lint|start|test|type-?check)(?:$|-)/;

export const fileNamesOf = (runner: string) => FILES.find(([runners]) => runners.test(runner))?.[1] ?? [];

/** `perhaps` where the file does not list it, but the command may run all the same. */
export type Answer = "yes" | "no" | "perhaps";

export async function defines(file: Source, call: Call, tree: Tree): Promise<Answer> {
  const { runner, script } = call;
  if (runner === "make" || runner === "just") return inRules(file, call, tree);
  if (/\.jsonc?$/.test(file.path)) {
    const { scripts, tasks } = jsonOf(file);
    if (Object.hasOwn(Object(scripts ?? tasks), script)) return "yes";
    return /^(?:npm|pnpm run|deno)/.test(runner) || SURELY_SCRIPT.test(script) ? "no" : "perhaps";
  }
  if (runner === "mise run") {
    const key = String.raw`^(?:\[(?:tasks\.)?|(?:#MISE )?alias *= *\[?(?:.*, *)?)?["']?${script}(?:["']|\]| *=)`;
    return new RegExp(key, "m").test(file.text) ? "yes" : "perhaps";
  }
  return scriptIn([file], { ref: script, kind: /[:-]/.test(script) ? "name" : "word" }, runner)
    ? "yes"
    : "perhaps";
}

/** Whether a file that the runner may take in has it. Which files those are is up to the runner's own settings. */
export async function isDefinedAside(call: Call, tree: Tree): Promise<boolean> {
  const { runner, script } = call;
  const isMise = runner === "mise run";
  // A task of mise may also be a program, and then a colon stands for a folder.
  const program = `tasks/${script.replaceAll(":", "/")}`;
  if (isMise && tree.withStem(posix.basename(program)).some((path) => path.includes(program))) return true;
  const paths = (await tree.pathsWith(script)).all.filter(
    (path) =>
      (isMise ? /mise|tasks/.test(path) : hasScriptsOf(runner, path)) &&
      !fileNamesOf(runner).includes(posix.basename(path)),
  );
  for (const file of await tree.sources(paths)) if ((await defines(file, call, tree)) === "yes") return true;
  return false;
}

export function jsonOf(file: Source): { name?: unknown; scripts?: unknown; tasks?: unknown } {
  return file.cached("json", "", () => Object(parse(file.text)));
}

/** In a Makefile or a justfile, with those that it includes. */
async function inRules(first: Source, { runner, script }: Call, tree: Tree): Promise<Answer> {
  const files = new Map([[first.path, first]]);
  let answer: Answer = "no";
  for (const { path, text } of files.values()) {
    const names =
      runner === "make"
        ? [...text.replaceAll("\\\n", " ").matchAll(MAKE_RULE)].flatMap(([, targets = ""]) =>
            targets.trim().split(/\s+/),
          )
        : [...text.matchAll(JUST_RECIPE)].map((match) => match.slice(1).join(""));
    if (names.includes(script.split("::")[0] as string)) return "yes";
    if (names.some((name) => mayStandFor(name, script)) || /^set fallback|\$\(eval /m.test(text))
      answer = "perhaps";
    const folder = posix.dirname(runner === "make" ? first.path : path);
    for (const [, list = ""] of text.matchAll(INCLUDE))
      for (const name of list
        .replace(/#.*|["']/g, "")
        .trim()
        .split(/\s+/)) {
        const [included] = await tree.sources([posix.join(folder, name)]);
        if (included) files.set(included.path, included);
        else if (!/\.env\b/.test(name)) answer = "perhaps";
      }
  }
  return answer;
}

/** A target with a `%` or a variable in it. */
function mayStandFor(target: string, script: string): boolean {
  const [, start, end = ""] = /^([^%$]*)[%$](?:.*[%)}])?(.*)/.exec(target) ?? [];
  return target === ".DEFAULT" || (start !== undefined && script.startsWith(start) && script.endsWith(end));
}

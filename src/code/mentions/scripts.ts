// Commands that run one of a project's own scripts, such as `npm run build` or `make test`.

const RUNNER =
  /\b(?:(?:npm|pnpm|yarn|bun|deno|composer|poetry|pdm|uv) (?:run|task)|npm|yarn|pnpm|make|just|rake|task|tox -e|gradlew?) /;
const ENDS_IN_RUNNER = new RegExp(`${RUNNER.source}$`);
const FILES: [runner: RegExp, files: RegExp][] = [
  [/^(?:npm|pnpm|yarn|bun)/, /(?:^|\/)package\.json$/],
  [/^deno/, /(?:^|\/)(?:deno\.jsonc?|package\.json)$/],
  [/^composer/, /(?:^|\/)composer\.json$/],
  [/^(?:poetry|pdm|uv|tox)/, /(?:^|\/)(?:pyproject\.toml|tox\.ini)$/],
  [/^make/, /(?:^|\/)(?:GNU)?makefile$|\.mk$/i],
  [/^just/, /(?:^|[/.])just(?:file)?$/i],
  [/^task/, /(?:^|\/)taskfile[^/]*\.ya?ml$/i],
  [/^rake/, /(?:^|\/)Rakefile$|\.rake$/],
  [/^gradle/, /\.gradle(?:\.kts)?$/],
];
/** These are English too: "just restart", "make sure", "task runner". */
const ORDINARY_WORD = /^(?:make|just|task|rake)$/;
/** What shows that a command follows: a quote mark, a prompt, the start of a line, or a word such as "run". */
const BEFORE_COMMAND =
  /(?:[`"'“]|(?:^|\n)[ \t]*|(?:[$>]|&&|\w=\S+|\b(?:[Rr]un(?:s|ning)?|ran|[Uu]s(?:e|ing)|with|via|exec|sudo):?) )$/;
/** A package manager's own commands, which run no script of that name. */
const BUILT_IN =
  /^(?:run|install|ci|add|remove|update|upgrade|publish|pack|link|audit|init|exec|version|config|cache)$/;

export const mayRunScript = (text: string) => RUNNER.test(text);

/** Whether the text is a runner and one more word, such as `make test`. */
export const isRunnerAndWord = (text: string) => ENDS_IN_RUNNER.exec(text.replace(/\S+$/, ""))?.index === 0;

/** The command that runs `word` as a script, if the text `before` it ends in one. */
export function runnerOf(word: string, before: string): string | undefined {
  const match = ENDS_IN_RUNNER.exec(before);
  if (!match || !/^\w/.test(word)) return undefined;
  const runner = match[0].trimEnd();
  if (!ORDINARY_WORD.test(runner)) return !runner.includes(" ") && BUILT_IN.test(word) ? undefined : runner;
  // A line of a wrapped paragraph may start with "just", too.
  const lead = before.slice(0, match.index).replace(/(?<=[a-z,] \w+,?)\n$/, runner === "make" ? "\n" : " ");
  return BEFORE_COMMAND.test(lead) || (runner !== "just" && /\w[-:_]\w/.test(word)) ? runner : undefined;
}

/** Whether the runner takes its scripts from that file. */
export function hasScriptsOf(runner: string, path: string): boolean {
  return FILES.some(([runners, files]) => runners.test(runner) && files.test(path));
}

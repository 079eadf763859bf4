import { GLOBAL_OPTIONS } from "./argv.ts";
import type { Command, Option } from "./command.ts";

const flagsOf = (options: Record<string, Option> = {}) =>
  Object.keys(options)
    .map((name) => `--${name}`)
    .join(" ");
const choicesOf = ({ placeholder = "" }: Option) =>
  /^[\w|-]+$/.test(placeholder) && placeholder.includes("|") && !placeholder.startsWith("path")
    ? placeholder.replaceAll("|", " ")
    : "";

function bash(commands: Command[]): string {
  const options = [GLOBAL_OPTIONS, ...commands.map((command) => command.options ?? {})].flatMap(
    Object.entries,
  );
  const choices = new Map(
    options.filter(([, option]) => choicesOf(option)).map(([name, option]) => [name, choicesOf(option)]),
  );
  return `_inkwell() {
  local word own="" command="" words="" current="\${COMP_WORDS[COMP_CWORD]}"
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$word" in
${commands.map(({ name, options }) => `      ${name}) command=${name} own="${flagsOf(options)}"; break ;;`).join("\n")}
    esac
  done
  case "\${COMP_WORDS[COMP_CWORD-1]}" in
${[...choices].map(([name, values]) => `    --${name}) words="${values}" ;;`).join("\n")}
    ${Object.keys(GLOBAL_OPTIONS)
      .filter((name) => GLOBAL_OPTIONS[name]?.placeholder && !choices.has(name))
      .map((name) => `--${name}`)
      .join("|")}) ;;
    *)
      if [[ "$current" == -* ]]; then words="$own ${flagsOf(GLOBAL_OPTIONS)}"
      elif [[ -z "$command" ]]; then words="${commands.map(({ name }) => name).join(" ")}"
      fi ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _inkwell inkwell`;
}

function fish(commands: Command[]): string {
  const quoted = (text = "") => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const flags = (options: Record<string, Option> = {}, condition = "") =>
    Object.entries(options).map(([name, option]) => {
      const value = choicesOf(option)
        ? ` -x -a ${quoted(choicesOf(option))}`
        : option.placeholder
          ? " -r"
          : "";
      return `complete -c inkwell${condition} -l ${name}${value} -d ${quoted(option.help)}`;
    });
  return [
    ...flags(GLOBAL_OPTIONS),
    ...commands.flatMap(({ name, summary, options }) => [
      `complete -c inkwell -n __fish_use_subcommand -f -a ${name} -d ${quoted(summary)}`,
      ...flags(options, ` -n '__fish_seen_subcommand_from ${name}'`),
    ]),
  ].join("\n");
}

export const COMPLETIONS: Record<string, (commands: Command[]) => string> = {
  bash,
  zsh: (commands) =>
    `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }\nautoload -Uz bashcompinit && bashcompinit\n${bash(commands)}`,
  fish,
};

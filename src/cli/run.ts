import { causeOf, invalid, isBug, toFailure } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { clip, closest } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import { readSettings } from "../settings/settings.ts";
import { commandIndex, GLOBAL_OPTIONS, parseArgv } from "./argv.ts";
import { type Command, isOn } from "./command.ts";
import { allCommands, findCommand } from "./commands/index.ts";
import { commandHelp, generalHelp } from "./help.ts";
import { indent, printable, printableDeep, write } from "./terminal.ts";

const say = (text: string) => write(process.stdout, `${text}\n`);

export async function runCommandLine(
  given: string[],
  env: Record<string, string | undefined>,
): Promise<number> {
  const argv = given[0] === "help" ? [...given.slice(1), "--help"] : given;
  const at = commandIndex(argv);
  let json = argv.includes("--json");
  let command: Command | undefined;
  try {
    command = await commandNamed(argv[at] ?? "serve");
    const options = { ...GLOBAL_OPTIONS, ...command.options };
    const parsed = parseArgv(
      at < 0 ? argv : argv.toSpliced(at, 1),
      options,
      at < 0 ? "inkwell --help" : `inkwell ${command.name} --help`,
    );
    json = isOn(parsed, "json");
    if (isOn(parsed, "help")) await say(at < 0 ? generalHelp(await allCommands()) : commandHelp(command));
    else if (!command.options?.version && isOn(parsed, "version")) await say(`inkwell ${VERSION}`);
    else {
      const print = (result: object, readable: () => string) =>
        say(json ? JSON.stringify(result) : readable());
      return (await command.run({ ...parsed, settings: readSettings(parsed.flags, env), print })) ?? 0;
    }
    return 0;
  } catch (thrown) {
    await report(thrown, json && !command?.neverFails);
    return command?.neverFails ? 0 : 1;
  }
}

async function commandNamed(name: string): Promise<Command> {
  const command = name ? await findCommand(name) : undefined;
  if (command) return command;
  const guess = closest(
    name,
    (await allCommands()).map((known) => known.name),
  );
  throw invalid(
    `There is no command "${clip(name, 60)}"; ${guess ? `use ${guess}, or ` : ""}see "inkwell --help".`,
  );
}

async function report(thrown: unknown, json: boolean): Promise<void> {
  const failure = toFailure(thrown);
  if (isBug(thrown)) stderrLog("error", "The command failed", causeOf(thrown));
  if (json) return say(JSON.stringify(failure));
  // Also print the error's lists, such as candidates, which its message refers to.
  const lists = Object.entries(printableDeep(failure)).filter(
    ([, value]) => Array.isArray(value) && value.length,
  );
  const details = lists.length
    ? `\n${indent((await import("./readable.ts")).fieldsText(Object.fromEntries(lists)))}`
    : "";
  await write(process.stderr, `inkwell: ${printable(failure.error)}${details}\n`);
}

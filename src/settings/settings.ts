import { invalid } from "../base/errors.ts";
import { clip, closest } from "../base/text.ts";
import { FLAG_LIST, FLAGS } from "./definitions.ts";
import { flagName, type ValuesOf } from "./flags.ts";
import { variablesOf } from "./forwarding.ts";

export type Settings = ValuesOf<typeof FLAGS>;

/** `given` holds the command line's flags by name, without their dashes. */
export function readSettings(
  given: ReadonlyMap<string, string[]>,
  env: Record<string, string | undefined>,
): Settings {
  const entries = FLAG_LIST.map(([key, flag]) => {
    const name = flagName(key);
    const variable = variablesOf(key, flag).find((candidate) => env[candidate]);
    const typed = given.get(name)?.at(-1);
    const text = typed ?? (variable && env[variable]);
    const value = text === undefined ? flag.fallback : flag.parse(text);
    if (text !== undefined && value === undefined)
      throw invalid(
        `${typed === undefined ? variable : `--${name}`} cannot be "${clip(text, 60)}"; pass ${flag.expected}.`,
      );
    return [key, value];
  });
  return Object.fromEntries(entries);
}

/** Settings from a library caller's options, validated like the flags of the same names. */
export function settingsFrom(options: Partial<Settings>): Settings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const [unknown] = given.find(([key]) => !Object.hasOwn(FLAGS, key)) ?? [];
  if (unknown !== undefined) {
    const guess = closest(unknown, Object.keys(FLAGS));
    throw invalid(`There is no option "${clip(unknown, 60)}"; ${guess ? `use ${guess}` : "leave it out"}.`);
  }
  return readSettings(new Map(given.map(([key, value]) => [flagName(key), [String(value)]])), {});
}

import { isAbsolute } from "node:path";
import { invalid } from "../../base/errors.ts";
import { LIMITS, tooLarge } from "../../base/limits.ts";
import { clip, collapse } from "../../base/text.ts";
import { globsIn } from "../../entry/rules.ts";
import { appliesToTest, type Caller, insideCheckout } from "../projects/index.ts";

/** Files that have nothing in common. */
const ANY_FILES = ["zq.w", "qz/zq.x", "xz/qx/Q1.yy"];

/** `commands` and `applies_to` as they are stored. A rule that is met at every step would only be skipped unread. */
export async function checkedPatterns(
  given: { commands?: string[]; applies_to?: string[] },
  { project }: Caller,
) {
  const commands = given.commands && [...new Set(given.commands.map(collapse).filter(Boolean))];
  const fromTop = (glob: string) => (isAbsolute(glob) && insideCheckout(glob, project)) || glob;
  const applies_to = given.applies_to?.flatMap(globsIn).map(fromTop);
  if (Math.max(commands?.length ?? 0, applies_to?.length ?? 0) > LIMITS.patterns)
    throw tooLarge("The number of patterns", "20", "cover several with one *");
  for (const pattern of commands ?? []) {
    const fault = (await import("../../entry/commands.ts")).faultOfPattern(pattern);
    if (fault) throw invalid(`The pattern "${clip(pattern, 80)}" ${fault}.`);
  }
  if (
    applies_to?.length &&
    ANY_FILES.every((path) => appliesToTest(path)({ key: "", appliesTo: applies_to }))
  )
    throw invalid('applies_to matches nearly every file; name a folder or a kind, as in "db/**" or "*.sql".');
  return { commands, applies_to };
}

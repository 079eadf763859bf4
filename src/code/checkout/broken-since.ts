import { invalid } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { hasFindings, type Note, type Verdict } from "../checker.ts";
import { isInstructionFile, judgeInstructionsSince } from "../instructions/index.ts";
import { claimsOf, type Outcome } from "../judge/index.ts";
import { type Snapshot, snapshotAt } from "../repository/index.ts";
import { outcomesOf, verdictFrom } from "./outcomes.ts";
import type { SavedVerdicts } from "./saved-verdicts.ts";
import { verdictOn } from "./verdict-on.ts";

/** Leaves out what was gone or changed already where the checkout forked from `since`. */
export async function brokenSince(
  notes: Note[],
  since: string,
  now: Snapshot,
  saved: SavedVerdicts,
): Promise<Map<Note, Verdict | undefined>> {
  const { head } = now.history;
  const other = await now.git.resolve(since);
  const fork = other && head && (await now.git.commonAncestor(other, head));
  if (!fork)
    throw invalid(
      `"${clip(since, 80)}" is no branch or commit that shares history with this checkout; check the name, and in a shallow clone run "git fetch --unshallow".`,
    );
  const then = await snapshotAt(now, fork);
  const verdicts = new Map<Note, Verdict | undefined>();
  for (const note of notes) {
    if (!hasFindings((await verdictOn(note, false, now, saved)).verdict)) continue;
    if (isInstructionFile(note)) {
      verdicts.set(note, await judgeInstructionsSince(note, then, now));
      continue;
    }
    const { claims, gap } = await claimsOf(note, now);
    const [after, before] = [await outcomesOf(note, claims, now), await outcomesOf(note, claims, then)];
    const isNew = ({ claim, is }: Outcome) =>
      (is === "gone" || is === "changed") &&
      !before.names.some((old) => old.claim === claim && old.is === is);
    const outcomes = {
      names: after.names.map((name) => (isNew(name) ? name : { ...name, is: "intact" as const })),
      quotes: after.quotes.map((quote, i) =>
        before.quotes[i]?.state === "changed" ? { ...quote, state: "excused" as const } : quote,
      ),
    };
    verdicts.set(note, await verdictFrom(outcomes, gap, true, now));
  }
  return verdicts;
}

import { sparse } from "../../base/sparse.ts";
import type { Finding, Verdict } from "../checker.ts";
import type { Snapshot } from "../repository/index.ts";
import type { Unchecked } from "../unchecked.ts";
import { changedLinesOf } from "./changed-lines.ts";
import { culpritOf } from "./culprit.ts";
import type { Outcome } from "./judge.ts";
import type { Claims } from "./unrecorded.ts";

const DETAILED_FINDINGS = 8;

export async function verdictOf(
  outcomes: Outcome[],
  unchecked: Unchecked | undefined,
  isDetailed: boolean,
  snapshot: Snapshot,
): Promise<Verdict | undefined> {
  if (!unchecked && outcomes.every(({ is }) => is === "intact")) return undefined;
  const { gone = [], changed = [] } = Object.groupBy(outcomes, ({ is }) => is);
  const shown = new Set<string>();
  const findingsOf = (group: Outcome[]) =>
    Array.fromAsync(group, async (outcome, i) => {
      if (!isDetailed || i >= DETAILED_FINDINGS) return findingOf(outcome);
      const finding = await detailedFindingOf(outcome, snapshot);
      // Lines that two findings share are shown with the first.
      const lines = `${finding.path}\n${finding.diff}`;
      if (shown.has(lines)) delete finding.diff;
      shown.add(lines);
      return finding;
    });
  return {
    gone: await findingsOf(gone),
    changed: await findingsOf(changed),
    awaited: outcomes.filter(isNotReceived).map(({ claim }) => claim.mention.ref),
    unchecked,
  };
}

const isNotReceived = ({ is, obstacle }: Outcome) => is === "awaited" || (is === "unknown" && !obstacle);

/** What of a note could not be checked, if anything. Of several reasons it gives the first. */
export function uncheckedOf(outcomes: Outcome[], gap?: Claims["gap"]): Unchecked | undefined {
  const open = outcomes.filter(({ obstacle }) => obstacle);
  const refs = [...new Set([...open.map(({ claim }) => claim.mention.ref), ...(gap?.refs ?? [])])];
  const obstacle = open[0]?.obstacle;
  const reason = obstacle?.reason ?? gap?.reason;
  return reason && refs.length > 0 ? { reason, refs, ...sparse({ detail: obstacle?.detail }) } : undefined;
}

function findingOf({ claim, now }: Outcome): Finding {
  return { ref: claim.mention.ref, ...sparse({ now }) };
}

/** With the changed lines and their commit, so that a reader need not open the file. */
async function detailedFindingOf(outcome: Outcome, snapshot: Snapshot): Promise<Finding> {
  return {
    ...findingOf(outcome),
    path: outcome.source?.path ?? outcome.claim.anchor.path,
    ...sparse({ ...changedLinesOf(outcome), commit: await culpritOf(outcome, snapshot.history) }),
  };
}

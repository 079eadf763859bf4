import { hasConflictMarkers } from "../../entry/conflict-markers.ts";
import type { Entry } from "../../entry/entry.ts";

/** Why an entry's text or fields cannot be taken as they are. An excerpt would not show it. */
export function damageTo({ problem, body, damagedCharset }: Entry): string | undefined {
  if (problem)
    return `Line ${problem.line}: ${problem.message}; the file cannot be changed until that is mended.`;
  if (damagedCharset)
    return "Its file fits no one encoding, so some characters may be wrong; save it as UTF-8.";
  return hasConflictMarkers(body)
    ? "It holds both sides of an unfinished git merge; keep the right lines, and delete git's markers."
    : undefined;
}

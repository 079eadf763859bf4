import type { AnchorRecord } from "../../entry/anchors.ts";
import { anchorKeyOf } from "../../entry/evidence.ts";
import type { Note } from "../checker.ts";
import { anchorTextOf, judgeEvidence, mentionOf, surroundingsHash } from "../evidence/index.ts";
import { excerptsOf, hashOf } from "../source/index.ts";
import { claimAt, type Writer } from "./claim-at.ts";

/**
 * The anchors of a note's quotes after a write. A quote that does not hold keeps the anchor that it had. None if the note is about another repository.
 */
export async function recordEvidence(note: Note, isRenewed: boolean, writer: Writer) {
  const outcomes = await judgeEvidence(note, writer.snapshot);
  if (outcomes.length === 0) return undefined;
  const anchors: AnchorRecord = {};
  const broken: string[] = [];
  for (const evidence of note.evidence ?? []) {
    const old = note.anchors?.[anchorKeyOf(evidence)];
    if (old) anchors[anchorKeyOf(evidence)] = old;
  }
  for (const { evidence, state, claim, source } of outcomes) {
    const [key, mention] = [anchorKeyOf(evidence), mentionOf(evidence)];
    if (state === "changed" || state === "excused") broken.push(key);
    if ((state !== "holds" && state !== "ambiguous") || !source || (claim && !isRenewed)) continue;
    const places = excerptsOf(source, mention);
    const excerpt = places.find((place) => hashOf(place) === claim?.anchor.hash) ?? places[0];
    if (!excerpt) continue;
    const surroundings = surroundingsHash(excerpt, mention);
    const unchanged = claim?.surroundings === surroundings ? [claim] : [];
    const { anchor } = await claimAt({ mention, path: evidence.file, excerpt }, unchanged, writer);
    anchors[key] = anchorTextOf(anchor, surroundings, places.length);
  }
  return { anchors, broken };
}

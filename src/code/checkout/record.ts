import { formatAnchor, REPOSITORY_KEY } from "../../entry/anchors.ts";
import type { Note, Recording } from "../checker.ts";
import { claimsOf, isOfRepository, judgeAll, recordedClaims } from "../judge/index.ts";
import { locate } from "../locate/index.ts";
import { earnsRecord, type Mention, mentionsIn, mustBeCode } from "../mentions/index.ts";
import { claimAt, type Writer } from "./claim-at.ts";
import { recordEvidence } from "./record-evidence.ts";

export interface Recorded {
  recording: Recording;
  /** All that must be code was found, so the record rests on the files in `paths` alone. */
  isComplete: boolean;
  paths: string[];
}

/** A note's `anchors` after a write. `note` has the new text, with the old record and the old date. */
export async function recordOf(note: Note, isRenewed: boolean, writer: Writer): Promise<Recorded> {
  const { id } = writer.snapshot;
  const names = await recordNames(note, isRenewed, writer);
  const { anchors } = names.recording;
  if (!note.evidence?.length) return names;
  const quotes = await recordEvidence(note, isRenewed, writer);
  // The record of another repository stays as it is.
  if (!quotes || (anchors && anchors[REPOSITORY_KEY] !== id)) return names;
  return {
    recording: {
      ...names.recording,
      anchors: { [REPOSITORY_KEY]: id, ...anchors, ...quotes.anchors },
      broken: quotes.broken,
    },
    isComplete: names.isComplete && quotes.broken.length === 0,
    paths: [...names.paths, ...note.evidence.map(({ file }) => file)],
  };
}

async function recordNames(note: Note, isRenewed: boolean, writer: Writer): Promise<Recorded> {
  const { snapshot, folder } = writer;
  const mentions = mentionsIn(note.text, note.resource);
  const recorded = recordedClaims(note, mentions);
  if (recorded.length > 0 && !(await isOfRepository(note, recorded, snapshot)))
    return { recording: { anchors: note.anchors }, isComplete: true, paths: [] };

  // An entry that exists and has no record is compared with the code of its day.
  const old = isRenewed && (note.anchors || !note.id) ? recorded : (await claimsOf(note, snapshot)).claims;
  const outcomes = await judgeAll(note, old, snapshot);
  const kept = outcomes
    .filter(({ is }) => !isRenewed || is === "awaited" || is === "unknown")
    .map(({ claim }) => claim);
  const places = await locate(snapshot.tree, { text: note.text, mentions, folder, root: snapshot.git.root });
  const fresh = places.filter((place) => !kept.some(({ mention }) => mention.ref === place.mention.ref));
  const claims = [...kept, ...(await Array.fromAsync(fresh, (place) => claimAt(place, recorded, writer)))];
  // An empty record still says that the names were looked for, so that history is not asked about them.
  if (claims.length === 0 && !mentions.some(earnsRecord))
    return { recording: {}, isComplete: false, paths: [] };
  const anchors = claims.map(({ mention, anchor }) => [mention.ref, formatAnchor(anchor)]);
  const isFound = ({ ref }: Mention) => places.some(({ mention }) => mention.ref === ref);
  const gone = outcomes.flatMap(({ is, claim: { mention } }) =>
    is === "gone" && !(isRenewed && isFound(mention)) ? mention.ref : [],
  );
  return {
    recording: { anchors: Object.fromEntries([[REPOSITORY_KEY, snapshot.id], ...anchors]), gone },
    isComplete:
      places.length > 0 && mentions.every((mention) => isFound(mention) || !mustBeCode(mention, note.text)),
    paths: [...claims, ...recorded].map(({ anchor }) => anchor.path),
  };
}

import { formatAnchor, REPOSITORY_KEY } from "../../entry/anchors.ts";
import type { Note, Recording } from "../checker.ts";
import {
  anchorAt,
  type Claim,
  claimsOf,
  isOfRepository,
  judgeAll,
  matches,
  recordedClaims,
} from "../judge/index.ts";
import { locate, type Place } from "../locate/index.ts";
import { earnsRecord, type Mention, mentionsIn, mustBeCode } from "../mentions/index.ts";
import type { Snapshot } from "../repository/index.ts";

export interface Writer {
  snapshot: Snapshot;
  /** The last commit that the checkout shares with the main branch. */
  base: string;
  /** Where in the checkout the writer is. */
  folder: string;
}

export interface Recorded {
  recording: Recording;
  /** All that must be code was found, so the record rests on the files in `paths` alone. */
  isComplete: boolean;
  paths: string[];
}

/** A note's `anchors` after a write. `note` has the new text, with the old record and the old date. */
export async function recordOf(note: Note, isRenewed: boolean, writer: Writer): Promise<Recorded> {
  const { snapshot, folder } = writer;
  const mentions = mentionsIn(note.text, note.resource);
  const recorded = recordedClaims(note, mentions);
  if (recorded.length > 0 && !(await isOfRepository(note, recorded, snapshot)))
    return { recording: { anchors: note.anchors }, isComplete: true, paths: [] };

  const old = isRenewed ? recorded : (await claimsOf(note, snapshot)).claims;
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

async function claimAt(place: Place, recorded: Claim[], { snapshot, base }: Writer): Promise<Claim> {
  const { mention, path, excerpt } = place;
  const claim = { mention, anchor: anchorAt(place, base) };
  const main = await snapshot.history.treeAt(base);
  const isSameFile = main.files.get(path) === snapshot.tree.files.get(path);
  const isOnMain =
    main.has(path) && (!excerpt || isSameFile || matches(claim, (await main.sources([path]))[0]));
  // Leave an anchor as it is while it holds: a newer commit in it would only change the file.
  const old = recorded.find(
    ({ mention: { ref }, anchor }) =>
      ref === mention.ref && anchor.path === path && anchor.hash === claim.anchor.hash,
  );
  if (old && !old.anchor.isAhead && isOnMain) return old;
  claim.anchor.isAhead = !isOnMain;
  if (!isOnMain && snapshot.tree.files.has(path))
    snapshot.drafts?.keep(
      claim.anchor,
      (excerpt?.source ?? (await snapshot.tree.sources([path]))[0])?.text ?? "",
    );
  return claim;
}

import { anchorAt, type Claim, matches } from "../judge/index.ts";
import type { Place } from "../locate/index.ts";
import type { Snapshot } from "../repository/index.ts";

export interface Writer {
  snapshot: Snapshot;
  /** The last commit that the checkout shares with the main branch. */
  base: string;
  /** Where in the checkout the writer is. */
  folder: string;
}

/** What is recorded of a place in the working tree. `recorded` is the old record. */
export async function claimAt(place: Place, recorded: Claim[], { snapshot, base }: Writer): Promise<Claim> {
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

// What a shallow or partial clone can tell from today's files alone.
import { join } from "node:path";
import { classOf } from "../locate/index.ts";
import { isScriptCommand, lineOf, type Mention, mustBeCode, pathOf } from "../mentions/index.ts";
import { type History, type Snapshot, stampOf, type Tree } from "../repository/index.ts";
import { excerptsOf, Role, type Source } from "../source/index.ts";
import { type Claim, holds, matches } from "./baseline.ts";
import { placesElsewhere } from "./moves.ts";

const LONGEST_SHIFT = 300;

/** Whether the line that was recorded now stands a little higher or lower. */
export function hasShifted({ mention, anchor }: Claim, source: Source): boolean {
  const isAt = (line: number) =>
    line > 0 && matches({ mention: { ref: `:${line}`, kind: "line" }, anchor }, source);
  const line = lineOf(mention);
  for (let shift = 1; shift <= LONGEST_SHIFT; shift++)
    if (isAt(line + shift) || isAt(line - shift)) return true;
  return false;
}

/** Whether the checkout has surely received the code that was recorded. */
export async function hasArrived({ anchor }: Claim, noteDate: number, history: History): Promise<boolean> {
  if (anchor.isAhead) return false;
  const { is } = await history.standingOf(anchor.commit);
  return is === "behind" || (is === "unknown" && history.isCutAfter(anchor.commit, noteDate));
}

/**
 * Whether what was found of a claim is the thing itself. Otherwise it may be a namesake, or a call to what has gone,
 * and only the old code could tell. `homes` are the files that have the note's other code.
 */
export async function isSurelyKept(
  { claim, source, now }: { claim: Claim; source?: Source; now?: string },
  homes: Source[],
  tree: Tree,
): Promise<boolean> {
  const { mention, anchor } = claim;
  if (mention.kind === "path") return now === pathOf(mention);
  if (mention.kind === "value") return homes.some((home) => holds(claim, home));
  if (mention.kind === "line" || mention.kind === "text" || matches(claim, source)) return true;
  if (source?.path !== anchor.path) return false;
  const definitions = excerptsOf(source, mention).filter(({ role }) => role >= Role.assigns);
  if (mention.owner) return definitions.some((place) => (classOf(place) ?? mention.owner) === mention.owner);
  if (definitions.length > 0) return true;
  return !(await placesElsewhere(mention, anchor.path, tree)).some(({ role }) => role === Role.declares);
}

/** The words of a text that look like code and are not in the checkout. Each is gone, or was never there. */
export async function absentRefs(
  text: string,
  mentions: Mention[],
  claims: Claim[],
  snapshot: Snapshot,
): Promise<string[]> {
  const present = new Set(claims.map(({ mention }) => mention.ref));
  // A value counts only beside code.
  const hasCode = claims.some(({ anchor }) => anchor.hash);
  const looksLikeCode = (mention: Mention) => {
    const { kind, ref, isScript } = mention;
    if (kind === "line" || isScriptCommand(mention)) return false;
    if (kind === "value") return hasCode;
    return isScript || mustBeCode(mention, text) || (kind === "path" && /^[^/].*\//.test(ref));
  };
  const doubtful = new Set(mentions.filter(looksLikeCode).map(({ ref }) => ref));
  for (const mention of mentions)
    if (doubtful.has(mention.ref) && !present.has(mention.ref) && (await isThere(mention, snapshot)))
      present.add(mention.ref);
  return [...doubtful.difference(present)];
}

async function isThere(mention: Mention, { tree, git }: Snapshot): Promise<boolean> {
  const { kind, ref } = mention;
  if (kind === "value" || kind === "line") return false;
  if (kind === "path")
    return tree.endingIn(pathOf(mention)).length > 0 || stampOf(join(git.root, pathOf(mention))) !== "";
  const least = kind === "word" && !ref.includes(".") ? Role.assigns : Role.refers;
  return (await placesElsewhere(mention, "", tree)).some(({ role }) => role >= least);
}

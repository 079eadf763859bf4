import { toolError } from "../../base/errors.ts";
import { type AnchorRecord, EXCUSED, excusedNames, hasAnchors, REPOSITORY_KEY } from "../../entry/anchors.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { anchorKeyOf, type Evidence, refOf } from "../../entry/evidence.ts";
import { codeCause, explain, explainChanges, explainUnchecked, textToCheck } from "../doubts/index.ts";
import { advising, checkedProjectOf, currentHub, projectScope } from "../projects/index.ts";
import type { WriteContext } from "./context.ts";
import { isInCurrentProject } from "./placement.ts";
import { stillStale } from "./warnings.ts";

type Draft = Pick<Entry, "title" | "body" | "type" | "part_of" | "resource" | "evidence">;

/** `evidence` is set only if the write drops some of the draft's. */
interface CodeRecord {
  anchors: AnchorRecord | undefined;
  evidence?: Evidence[];
}

/**
 * `anchors` after a write. They stay as they are unless the writer has a checkout of the entry's project. A write
 * that `isRenewed` either brings new text or confirms the old.
 */
export async function recordAfterWrite(
  writing: WriteContext,
  draft: Draft,
  isRenewed: boolean,
  old?: Entry,
): Promise<CodeRecord> {
  const { transaction, caller } = writing;
  const recording = await recordingOf(writing, draft, isRenewed, old);
  if (!recording && writing.evidence?.length)
    transaction.warnings.push("Its evidence is stored unchecked, as its repository is not checked out here.");
  if (!recording) return { anchors: old?.anchors };
  const { gone = [], broken = [], unchecked } = recording;
  if (unchecked && (hasAnchors(recording.anchors) || draft.evidence?.length))
    transaction.warnings.push(
      `Its record of the code is not renewed, as ${explainUnchecked(unchecked)}; "inkwell check" says more. Confirm it once that is mended.`,
    );
  const stale = { because: gone.map(codeCause) };
  const quotes = draft.evidence ?? [];
  const refsOf = (keys: string[]) =>
    quotes.flatMap((item, i) => (keys.includes(anchorKeyOf(item)) ? refOf(item, i) : []));

  if (isRenewed && draft.body !== old?.body) {
    if (gone.length)
      transaction.warnings.push(
        `New content clears the stale mark, but ${explain(stale)}; correct that too, unless you name it on purpose.`,
      );
    if (broken.length === 0) return { anchors: recording.anchors };
    transaction.warnings.push(
      advising(
        caller,
        `Evidence that no longer holds was dropped: ${refsOf(broken).join(", ")}`,
        "pass new evidence to have it verified",
      ),
    );
    return {
      anchors: without(recording.anchors, broken),
      evidence: quotes.filter((item) => !broken.includes(anchorKeyOf(item))),
    };
  }

  const text = `${draft.title} ${draft.body} ${draft.resource}`;
  const excused = excusedNames(old?.anchors).filter((ref) => text.includes(ref) && !recording.anchors?.[ref]);
  if (!isRenewed) {
    if (gone.length) transaction.warnings.push(stillStale(stale, caller));
    return { anchors: withExcused(recording.anchors, excused, old) };
  }
  const newlyBroken = broken.filter((key) => old?.anchors?.[key] !== EXCUSED);
  if ((gone.length || newlyBroken.length) && !writing.reason?.trim() && !writing.evidence?.length) {
    const what = gone.length ? explain(stale) : explainChanges(refsOf(newlyBroken));
    if (!old?.deprecated) throw unconfirmed(what);
    transaction.warnings.push(`It is current again, but stays marked: ${what}.`);
    return { anchors: old.anchors };
  }
  return { anchors: withExcused(recording.anchors, [...excused, ...gone, ...broken], old) };
}

/** A confirmation says that somebody looked, and one that only repeats itself shows that nobody did. */
function unconfirmed(what: string) {
  return toolError(
    "invalid",
    `It was not confirmed, since ${what}`,
    "correct it, or confirm it with new evidence or with a reason why it still holds",
  );
}

async function recordingOf(
  { knowledge, caller, recorder, evidence: given = [] }: WriteContext,
  draft: Draft,
  isRenewed: boolean,
  old?: Entry,
) {
  const { catalog } = knowledge;
  const project = checkedProjectOf(caller);
  const inScope = projectScope(catalog, currentHub(catalog, project));
  const { part_of } = draft;
  // A hub that this write creates is not in the catalog yet.
  const isOwn =
    isInCurrentProject(catalog, part_of, project) ||
    (part_of.some((id) => catalog.get(id)) && inScope({ ...old, ...draft } as Entry));
  if (!recorder || (part_of.length > 0 && !isOwn)) return undefined;
  // A quote that is given again is taken as it stands now.
  const text = textToCheck(catalog, { ...draft, anchors: without(old?.anchors, given.map(anchorKeyOf)) });
  const [{ file } = {}] = old ? knowledge.doubts.notesOf([old], caller) : [];
  return recorder(
    { id: old?.id ?? "", version: "", ...text, date: old ? dateOf(old) : Date.now(), file, isOwn },
    isRenewed,
  );
}

function without(anchors: AnchorRecord | undefined, keys: string[]): AnchorRecord | undefined {
  return anchors && Object.fromEntries(Object.entries(anchors).filter(([key]) => !keys.includes(key)));
}

function withExcused(
  anchors: AnchorRecord | undefined,
  keys: string[],
  old?: Entry,
): AnchorRecord | undefined {
  const repository = (anchors ?? old?.anchors)?.[REPOSITORY_KEY];
  if (keys.length === 0 || !repository) return anchors;
  return {
    [REPOSITORY_KEY]: repository,
    ...anchors,
    ...Object.fromEntries(keys.map((key) => [key, EXCUSED])),
  };
}

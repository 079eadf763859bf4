import { sparse } from "../../base/sparse.ts";
import type { EvidenceState, EvidenceVerdict } from "../../code/checker.ts";
import { brokenQuotes } from "../../code/evidence-findings.ts";
import { excusedNames } from "../../entry/anchors.ts";
import type { Entry } from "../../entry/entry.ts";
import { faultOf, refOf } from "../../entry/evidence.ts";
import { isOpen } from "./code.ts";
import type { Context, Kind } from "./kind.ts";
import type { Doubt } from "./wording.ts";

const verdictsOf = ({ id }: Entry, { code }: Context): EvidenceVerdict[] =>
  code?.verdicts.get(id)?.evidence ?? [];

/** A quote no longer holds, or has not reached this checkout. */
export const evidence = {
  of(entry, context): Doubt[] {
    const verdicts = entry.evidence ? verdictsOf(entry, context) : [];
    if (verdicts.length === 0) return [];
    const awaited = entry.evidence?.flatMap((item, i) =>
      verdicts[i]?.state === "not_in_checkout" ? refOf(item, i) : [],
    );
    return [
      ...brokenQuotes(entry.evidence, verdicts)
        .filter(({ ref }) => isOpen(entry, "changed", ref, context))
        .map((finding) => ({ kind: "changed" as const, finding, isQuote: true })),
      ...(awaited ?? []).map((ref) => ({ kind: "absent" as const, ref })),
    ];
  },
} satisfies Kind;

/** Every quote is in its file. That something is absent says too little alone, since most things are. */
export function isEvidenceWhole(entry: Entry, context: Context): boolean {
  const verdicts = verdictsOf(entry, context);
  return (
    Boolean(entry.evidence?.some(({ absent }) => !absent)) &&
    Boolean(entry.evidence?.every((_, i) => verdicts[i]?.state === "holds")) &&
    !excusedNames(entry.anchors).some((ref) => `${entry.title} ${entry.body} ${entry.resource}`.includes(ref))
  );
}

/** An entry's evidence as replies have it. A quote that is not read is not shown either. */
export function evidenceShown(entry: Entry, context: Context) {
  const verdicts = verdictsOf(entry, context);
  return entry.evidence?.map((item, i) => {
    const fault = faultOf(item);
    const state: EvidenceState = fault ? "not_read" : (verdicts[i]?.state ?? "unchecked");
    const why = fault ?? "its file is ignored, a link, binary or over 1 MB";
    return {
      file: item.file,
      ...sparse({ quote: state !== "not_read" && item.quote, absent: item.absent }),
      state,
      ...sparse({ moved_to: state === "moved" && verdicts[i]?.path, why: state === "not_read" && why }),
    };
  });
}

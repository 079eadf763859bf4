import { sparse } from "../../base/sparse.ts";
import type { Finding } from "../../code/checker.ts";
import type { Entry } from "../../entry/entry.ts";
import { dismissalOf, readDismissals } from "../../store/dismissals.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import type { Context, Kind } from "./kind.ts";
import { codeCause, type Doubt } from "./wording.ts";

/** What the code check found: code that is gone, changed or not in this checkout, or why it could not tell. */
export const code = {
  of(entry, context): Doubt[] {
    const verdict = context.code?.verdicts.get(entry.id);
    if (!verdict) return [];
    // An ADR is a record of its time, so code that is gone only marks it as changed.
    const gone = entry.isAdr ? [] : verdict.gone.filter(({ ref }) => isOpen(entry, "gone", ref, context));
    const changed = entry.isAdr ? [...verdict.gone, ...verdict.changed] : verdict.changed;
    // An unchecked name matters only if its loss would make the entry stale.
    const refs = verdict.unchecked?.refs?.filter(
      (ref) => !entry.isAdr && isOpen(entry, "gone", ref, context),
    );
    const unchecked = verdict.unchecked && refs?.length !== 0 ? [{ ...verdict.unchecked, refs }] : [];
    return [
      ...causesOf(entry, gone).map((cause) => ({ kind: "gone" as const, cause })),
      ...changed
        .filter(({ ref }) => isOpen(entry, "changed", ref, context))
        .map((finding) => ({ kind: "changed" as const, finding })),
      ...verdict.awaited.map((ref) => ({ kind: "absent" as const, ref })),
      ...unchecked.map((why) => ({ kind: "unchecked" as const, ...why })),
    ];
  },
  // A check that has failed or is pending is tried again, and a source's findings may be dismissed at any time.
  isVolatile({ id, key }, { code }) {
    const verdict = code?.verdicts.get(id);
    return verdict !== undefined && (verdict.unchecked !== undefined || rootOf(key).isReadOnly);
  },
} satisfies Kind;

/** A `resource` that is gone has the reason `missing`; what the text names has `code`. */
function causesOf({ resource = "", title, body }: Entry, gone: Finding[]) {
  const file = gone.find(({ ref }) => ref === resource);
  const named = gone.filter((finding) => finding !== file || `${title} ${body}`.includes(resource));
  const causes = named.map((finding) => ({ ...codeCause(finding.ref), ...finding }));
  if (!file) return causes;
  const details = sparse({ now: file.now, commit: file.commit });
  return [{ id: resource, title: resource, reason: "missing" as const, ...details }, ...causes];
}

const dismissals = new WeakMap<Context, Set<string>>();

/** False for a finding that was dismissed, as only a source's can be. The file is read once for a call. */
export function isOpen({ key }: Entry, what: "gone" | "changed", ref: string, context: Context): boolean {
  if (!context.memory || !rootOf(key).isReadOnly) return true;
  const dismissed = dismissals.get(context) ?? readDismissals(context.memory.folder);
  dismissals.set(context, dismissed);
  return !dismissed.has(dismissalOf(pathInRoot(key), what, ref));
}

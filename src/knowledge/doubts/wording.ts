import { clip, collapse } from "../../base/text.ts";
import type { UncheckedReason } from "../../code/unchecked.ts";

export const CAUSE_REASONS = [
  "changed",
  "superseded",
  "deprecated",
  "gone",
  "stale",
  "missing",
  "conflict",
  "code",
] as const;

/** Why an entry is stale. `id` and `title` name another entry, or with `missing` and `code` a part of the code. */
export interface Cause {
  id: string;
  title: string;
  reason: (typeof CAUSE_REASONS)[number];
  superseded_by?: string;
  /** With `code`: the entry's words for what is gone. */
  ref?: string;
  /** Its new path or name. */
  now?: string;
  path?: string;
  line?: number;
  diff?: string;
  commit?: string;
}

export interface Stale {
  score: number;
  because: Cause[];
}

const PHRASES: Record<Cause["reason"], string> = {
  changed: "has changed",
  superseded: "is superseded",
  deprecated: "is deprecated",
  gone: "is gone",
  stale: "is stale",
  missing: "is missing",
  conflict: "conflicts with it",
  code: "is gone from the code",
};

const quoted = (text: string) => `"${clip(collapse(text), 80)}"`;

function listed(items: string[], most: number): string {
  return [...items.slice(0, most), ...(items.length > most ? [`and ${items.length - most} more`] : [])].join(
    ", ",
  );
}

/** `now` may be a new name or path, or the file that a name went to. */
export function verbFor(ref: string, now: string): string {
  const isMovedName = /[./]/.test(now) && !/[/\\]|^[A-Z][a-z]+file$|\.\w{1,4}$/.test(ref);
  return isMovedName ? "has moved to" : "is now";
}

/** Why an entry is stale, in words. */
export function explain({ because }: Pick<Stale, "because">, most = 3): string {
  const phrases = because.map(
    ({ title, reason, now }) =>
      `${quoted(title)} ${now ? `${verbFor(title, now)} ${quoted(now)}` : PHRASES[reason]}`,
  );
  return listed(phrases, most);
}

/** As results have them. */
export interface Marks {
  stale?: Stale;
  code_changed?: string[];
  /** What the entry names that only another branch, or a later commit, has. */
  not_in_checkout?: string[];
  /** Why it was not checked, or not in full. It may be stale without being marked so. */
  unchecked?: UncheckedReason;
}

const UNCHECKED_PHRASES: Record<UncheckedReason, string> = {
  pending: "its check has not finished yet",
  shallow_clone: "this shallow clone lacks the history",
  partial_clone: "this partial clone lacks the files",
  git_failed: "git failed",
  unreadable: "its code cannot be read",
  error: "the check failed",
  unrecorded_link: "an entry that it depends on was written later",
  no_checkout: "its repository is not checked out here",
};

/** `unchecked` in words. `refs` are those of the entry's words that are in doubt. */
export function explainUnchecked(reason: UncheckedReason, refs: string[] = []): string {
  return UNCHECKED_PHRASES[reason] + (refs.length ? ` (in doubt: ${listed(refs.map(quoted), 5)})` : "");
}

/** `not_in_checkout` in words. */
export function explainAbsence(refs: string[], most = 3): string {
  return `${listed(refs.map(quoted), most)} ${refs.length === 1 ? "is" : "are"} not in this checkout`;
}

/** `code_changed` in words. */
export function explainChanges(refs: string[], most = 3): string {
  return `the code of ${listed(refs.map(quoted), most)} has changed`;
}

export function codeCause(ref: string): Cause {
  return { id: ref, title: ref, reason: "code", ref };
}

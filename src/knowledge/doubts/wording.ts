// Doubts, the marks that replies make of them, and their words. Hooks and the browser load this file alone.
import { round, sparse } from "../../base/sparse.ts";
import { clip, collapse } from "../../base/text.ts";
import type { Finding } from "../../code/checker.ts";
import type { Unchecked, UncheckedReason } from "../../code/unchecked.ts";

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

/** One reason why an entry may no longer hold. */
export type Doubt =
  /** An entry that it links to is not as it was. */
  | { kind: "link"; cause: Cause; weight: number }
  /** Code that it names is gone, or its `resource` is missing. */
  | { kind: "gone" | "missing"; cause: Cause }
  /** Code that it speaks of has changed, or a quote of its evidence has. */
  | { kind: "changed"; finding: Finding; isQuote?: boolean }
  /** It names code that only another branch, or a later commit, has. */
  | { kind: "absent"; ref: string }
  /** A newer entry may replace it. */
  | { kind: "newer"; entry: { id: string; title: string; repo?: string } }
  /** It was not checked, or not in full, so it may be stale without being marked so. */
  | ({ kind: "unchecked" } & Unchecked);

export type DoubtOf<K extends Doubt["kind"]> = Doubt & { kind: K };

/** An entry's doubts as replies have them. */
export interface Marks {
  /** A person has made it a rule. */
  pinned?: boolean;
  /** It is pinned, and the code no longer follows it. `stale` or `code_changed` says how. */
  broken_rule?: boolean;
  /** Its evidence holds, and it has no doubt. */
  verified?: boolean;
  stale?: Stale;
  code_changed?: string[];
  /** Its broken quotes, each beside what stands there now. `recall` adds the other changes. */
  code_changes?: Finding[];
  not_in_checkout?: string[];
  unchecked?: UncheckedReason;
  newer?: DoubtOf<"newer">["entry"];
}

export const STALE_FROM = 0.5;

export function ofKind<K extends Doubt["kind"]>(doubts: Doubt[], kind: K): DoubtOf<K>[] {
  return doubts.filter((doubt): doubt is DoubtOf<K> => doubt.kind === kind);
}

/** Each link adds its weight, and lost code adds 1, however much of it there is. */
export function scoreOf(doubts: Doubt[]): number {
  const byLinks = ofKind(doubts, "link").reduce((sum, { weight }) => sum + weight, 0);
  return byLinks + Number(doubts.some(({ kind }) => kind === "gone" || kind === "missing"));
}

export function staleFrom(doubts: Doubt[]): Stale | undefined {
  const score = round(scoreOf(doubts));
  if (score < STALE_FROM) return undefined;
  return { score, because: doubts.flatMap((doubt) => ("cause" in doubt ? doubt.cause : [])) };
}

export function marksFrom(doubts: Doubt[]): Marks {
  return sparse({
    stale: staleFrom(doubts),
    code_changed: ofKind(doubts, "changed").map(({ finding }) => finding.ref),
    code_changes: ofKind(doubts, "changed").flatMap(({ finding, isQuote }) => (isQuote ? finding : [])),
    not_in_checkout: ofKind(doubts, "absent").map(({ ref }) => ref),
    unchecked: ofKind(doubts, "unchecked")[0]?.reason,
    newer: ofKind(doubts, "newer")[0]?.entry,
  });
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
function explainAbsence(refs: string[], most = 3): string {
  return `${listed(refs.map(quoted), most)} ${refs.length === 1 ? "is" : "are"} not in this checkout`;
}

/** `code_changed` in words. */
export function explainChanges(refs: string[], most = 3): string {
  return `the code of ${listed(refs.map(quoted), most)} has changed`;
}

/** How the code breaks a pinned rule, in words. */
export function explainBreak({ because, changes }: { because: Cause[]; changes: Finding[] }): string {
  const refs = changes.map(({ ref }) => ref);
  return present(
    because.length > 0 && explain({ because }),
    refs.length > 0 && `its evidence no longer holds (${listed(refs, 3)})`,
  ).join(", and ");
}

export function codeCause(ref: string): Cause {
  return { id: ref, title: ref, reason: "code", ref };
}

type Words = string | false | undefined;
const present = (...all: Words[]) => all.filter((words) => typeof words === "string");
type NameOf = (entry: { id: string; title: string }) => string;

/** A sentence for each mark. */
export function markLines(marks: Marks, nameOf: NameOf): string[] {
  const { stale, code_changed, not_in_checkout, unchecked, newer } = marks;
  return present(
    marks.pinned && "Pinned",
    marks.verified && "Verified: the lines that it quotes are unchanged",
    stale && `${marks.broken_rule ? "Broken rule" : "Stale"}: ${explain(stale)}`,
    code_changed &&
      `${marks.broken_rule ? "Broken rule" : "May be out of date"}: ${explainChanges(code_changed)}`,
    not_in_checkout && `Written for other code: ${explainAbsence(not_in_checkout)}`,
    unchecked && `Not checked: ${explainUnchecked(unchecked)}`,
    newer && `A newer entry may replace it: ${nameOf(newer)}`,
  );
}

/** The marks at the end of a line of the brief. The mark `lead` comes first, and its part's heading names it. */
export function markAsides(marks: Marks, lead: keyof Marks | undefined, nameOf: NameOf): string {
  const { stale, code_changed, not_in_checkout, unchecked, newer } = marks;
  const words = {
    verified: marks.verified && "verified",
    stale: stale && explain(stale, 2),
    code_changed: !stale && code_changed && explainChanges(code_changed, 2),
    not_in_checkout: not_in_checkout && explainAbsence(not_in_checkout, 2),
    unchecked: unchecked && (lead === "unchecked" ? "" : "not checked: ") + explainUnchecked(unchecked),
  };
  const { first = [], rest = [] } = Object.groupBy(Object.entries(words), ([mark]) =>
    mark === lead ? "first" : "rest",
  );
  return present(
    ...first.map(([, text]) => text),
    ...rest.map(([, text]) => text && ` (${text})`),
    newer && ` [newer, may replace it: ${nameOf(newer)}]`,
  ).join("");
}

/** A few words for each mark, for a row of a list. */
export function markLabels({
  pinned,
  broken_rule,
  verified,
  stale,
  code_changed,
  not_in_checkout,
  unchecked,
  newer,
}: Marks): string[] {
  return present(
    pinned && "pinned",
    verified && "verified",
    broken_rule ? "broken rule" : stale ? "stale" : code_changed && "code changed",
    not_in_checkout && "not in this checkout",
    unchecked && "not checked",
    newer && "may be replaced",
  );
}

/** The marks as a hook gives them to an agent, which may only skim them. */
export function markWarnings(marks: Marks, nameOf: NameOf): string[] {
  const { stale, code_changed, not_in_checkout, unchecked, newer } = marks;
  if (marks.pinned)
    return present(
      "PINNED: the user's rule, so follow it",
      marks.broken_rule && "THE CODE BREAKS IT: tell the user",
    );
  return present(
    marks.verified && "verified",
    stale && "STALE: check it, then review it",
    stale ? explain(stale, 1) : code_changed && `CODE CHANGED: ${code_changed.slice(0, 3).join(", ")}`,
    not_in_checkout && `NOT IN THIS CHECKOUT: ${not_in_checkout.slice(0, 3).join(", ")}`,
    unchecked && `NOT CHECKED: ${explainUnchecked(unchecked)}`,
    newer && `NEWER entry may replace it: ${nameOf(newer)}`,
  );
}

import { sparse } from "../../base/sparse.ts";
import type { EvidenceVerdict } from "../../code/checker.ts";
import type { UncheckedReason } from "../../code/unchecked.ts";
import type { Entry } from "../../entry/entry.ts";
import { isCurrent } from "../catalog/index.ts";
import { isPinned } from "../roots/index.ts";
import { code } from "./code.ts";
import { evidence, evidenceShown, isEvidenceWhole } from "./evidence.ts";
import type { Context, Kind } from "./kind.ts";
import { correctionsOf, links } from "./links.ts";
import { newer } from "./newer.ts";
import { resource, resourceStateOf } from "./resource.ts";
import { unchecked } from "./unchecked.ts";
import { type Doubt, type DoubtOf, type Marks, marksFrom, ofKind, type Stale, staleFrom } from "./wording.ts";

/** In the order in which their causes are listed. */
const KINDS: Kind[] = [links, resource, code, evidence, unchecked, newer];

/** The doubts that one caller sees during one call. Only current entries have any. */
export class DoubtView {
  readonly #context: Context;
  readonly #doubts = new Map<Entry, Doubt[]>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** For choosing and ordering entries. It lacks the doubts that take a query, so a reply shows `marksOf` instead. */
  of(entry: Entry): Doubt[];
  of<K extends Doubt["kind"]>(entry: Entry, kind: K): DoubtOf<K>[];
  of(entry: Entry, kind?: Doubt["kind"]): Doubt[] {
    const context = this.#context;
    let doubts = this.#doubts.get(entry);
    if (!doubts) {
      doubts = isCurrent(context.catalog, entry) ? KINDS.flatMap(({ of }) => of?.(entry, context) ?? []) : [];
      if (doubts.length > 0) this.#doubts.set(entry, doubts);
    }
    return kind ? ofKind(doubts, kind) : doubts;
  }

  staleOf(entry: Entry): Stale | undefined {
    return staleFrom(this.of(entry));
  }

  /** All the marks of each entry, as replies have them. */
  async marksOf(entries: Entry[]): Promise<Map<Entry, Marks>> {
    const queried = await Promise.all(KINDS.map(({ lookUp }) => lookUp?.(entries, this.#context)));
    const doubtsOf = (entry: Entry) => [
      ...this.of(entry),
      ...queried.flatMap((found) => found?.get(entry) ?? []),
    ];
    const marksOf = (entry: Entry): Marks => {
      const doubts = doubtsOf(entry);
      const marks =
        doubts.length === 0 && this.hasWholeEvidence(entry) ? { verified: true } : marksFrom(doubts);
      return isPinned(this.#context, entry)
        ? { pinned: true, ...sparse({ broken_rule: this.isAtOddsWithCode(entry) }), ...marks }
        : marks;
    };
    return new Map(entries.map((entry) => [entry, marksOf(entry)]));
  }

  /** Its evidence is broken, or something that it names is gone. For a pinned entry, it is the code that is wrong. */
  isAtOddsWithCode(entry: Entry): boolean {
    return this.of(entry).some(
      (doubt) =>
        doubt.kind === "gone" || doubt.kind === "missing" || (doubt.kind === "changed" && doubt.isQuote),
    );
  }

  /** A name or a quote is gone, so a bare confirmation would be refused. */
  needsReason(entry: Entry): boolean {
    const verdict = this.#context.code?.verdicts.get(entry.id);
    return Boolean(verdict?.gone.length || verdict?.evidence?.some(({ state }) => state === "changed"));
  }

  hasWholeEvidence(entry: Entry): boolean {
    return isEvidenceWhole(entry, this.#context);
  }

  evidenceOf(entry: Entry) {
    return evidenceShown(entry, this.#context);
  }

  /** For each of the entry's quotes, where it is or what stands in its place. */
  verdictsOnEvidence({ id }: Entry): EvidenceVerdict[] {
    return this.#context.code?.verdicts.get(id)?.evidence ?? [];
  }

  /** For a stale entry, those whose new text made it so. */
  correctionsOf(entry: Entry): Entry[] {
    return this.staleOf(entry) ? correctionsOf(entry, this.#context) : [];
  }

  isVolatile(entry: Entry): boolean {
    return KINDS.some(({ isVolatile }) => isVolatile?.(entry, this.#context));
  }

  resourceStateOf(entry: Entry) {
    return resourceStateOf(entry, this.#context);
  }

  /** For each of the entries that was not checked against the code, the reason. */
  uncheckedAmong(entries: Iterable<Entry>): UncheckedReason[] {
    const unchecked = [...entries].flatMap((entry) => ofKind(code.of(entry, this.#context), "unchecked"));
    return unchecked.map(({ reason }) => reason);
  }
}

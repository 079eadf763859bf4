import { hasAnchors, REPOSITORY_KEY } from "../../entry/anchors.ts";
import { type Entry, validFrom } from "../../entry/entry.ts";
import type { SearchEngine } from "../../search/engine.ts";
import type { History } from "../../store/history.ts";
import { rootOf } from "../../store/root.ts";
import { byKey, type Catalog, isCurrent } from "../catalog/index.ts";
import { linksOut } from "../link-graph.ts";
import { ancestryOf, hubsOf } from "../projects/index.ts";
import { areDistinct } from "./distinct.ts";
import { nearDuplicates } from "./near-duplicates.ts";
import { sameSubjectScore } from "./same-subject.ts";
import { mayBeCorrection } from "./worth-listing.ts";

interface Partner {
  other: Entry;
  score: number;
}

const AT_ONCE = 20;
const MOST_EMBEDDED_EARLY = 60;

/** What is found holds until an entry changes or gets its vectors. */
const nothingKnown = (state: string) => ({
  state,
  all: new WeakMap<Entry, Partner[]>(),
  newer: new WeakMap<Entry, Partner[]>(),
});

/**
 * Finds unsettled pairs: two current entries on the same subject, of which nobody has said whether one replaces the
 * other. They are derived from the files, so it makes no difference how the entries arrived.
 */
export class Pairs {
  readonly #catalog: Catalog;
  readonly #search: SearchEngine;
  readonly #history: History;
  #known = nothingKnown("");

  constructor(catalog: Catalog, search: SearchEngine, history: History) {
    this.#catalog = catalog;
    this.#search = search;
    this.#history = history;
  }

  /** For each entry, those that it forms a pair with, the closest first. */
  async partnersOf(entries: Entry[], which: "all" | "newer" = "all"): Promise<Partner[][]> {
    const catalog = this.#catalog;
    const state = `${catalog.revision} ${this.#search.pending}`;
    if (this.#known.state !== state) this.#known = nothingKnown(state);
    const known = this.#known[which];
    const open = entries.filter((entry) => !known.has(entry) && this.#canPair(entry));
    const wanted = open.map((document) => ({
      document,
      accepts: catalog.keyTest(
        (other) =>
          // ADRs say so themselves if one replaces another.
          !(document.isAdr && other.isAdr) &&
          this.#canPair(other) &&
          !(rootOf(document.key).isReadOnly && rootOf(other.key).isReadOnly) &&
          isInReach(catalog, document, other) &&
          !isSettled(catalog, document, other),
      ),
      compares: catalog.keyTest((other) => which === "all" || this.#isNewer(other, document)),
    }));
    // Where the index cannot be read, no pair is known.
    const found = open.length ? await this.#search.likenessesOf(wanted).catch(() => []) : [];
    for (const [i, likenesses] of found.entries()) {
      const entry = open[i] as Entry;
      const scored = likenesses.flatMap((likeness) => {
        const other = catalog.byKey.get(likeness.key);
        const score = other && !this.#isRulesOnTop(entry, other) && sameSubjectScore(entry, other, likeness);
        return score ? { other, score } : [];
      });
      known.set(
        entry,
        scored.sort((a, b) => b.score - a.score),
      );
    }
    return entries.map((entry) => known.get(entry) ?? []);
  }

  /** For those of the entries that have one, the newer entry that may replace it. */
  async newerOf(entries: Entry[]): Promise<Map<Entry, Entry>> {
    const partners = await this.partnersOf(entries, "newer");
    return new Map(
      entries.flatMap((entry, i) => {
        const newer = partners[i]?.[0]?.other;
        return newer ? [[entry, newer]] : [];
      }),
    );
  }

  /** The pairs of these entries that are worth a review, the closest first. */
  async among(entries: Entry[]): Promise<[older: Entry, newer: Entry][]> {
    const pairs = await this.#among(entries);
    if (pairs.length === 0 || this.#search.pending === 0) return pairs;
    // In a fresh clone only the words have spoken, and they see too many pairs. The weakest are put to the model.
    const doubtful = [...new Set(pairs.toReversed().flat())].slice(0, MOST_EMBEDDED_EARLY);
    await this.#search.embedStartsOf(doubtful);
    for (const entry of pairs.flat()) this.#known.all.delete(entry);
    return this.#among(entries);
  }

  async #among(entries: Entry[]): Promise<[older: Entry, newer: Entry][]> {
    const pairs = new Map<string, { pair: [Entry, Entry]; score: number }>();
    for (let at = 0; at < entries.length; at += AT_ONCE) {
      const batch = entries.slice(at, at + AT_ONCE);
      for (const [i, partners] of (await this.partnersOf(batch)).entries()) {
        for (const { other, score } of partners) {
          const entry = batch[i] as Entry;
          const [older, newer] = this.#isNewer(other, entry) ? [entry, other] : [other, entry];
          pairs.set(`${older.id} ${newer.id}`, { pair: [older, newer], score });
        }
      }
      await new Promise((resolve) => setImmediate(resolve));
    }
    return [...pairs.values()]
      .sort((a, b) => b.score - a.score)
      .map(({ pair }) => pair)
      .filter((pair) => mayBeCorrection(...pair));
  }

  /** Each of the entries that has a near duplicate, with one of them. */
  nearDuplicates(entries: Entry[]): Promise<Map<Entry, Entry>> {
    return nearDuplicates(
      this.#catalog,
      entries.filter((entry) => this.#canPair(entry)),
    );
  }

  /** By when each came to be, which a new tag or a confirmation does not change. */
  #isNewer(a: Entry, b: Entry): boolean {
    const stated = (entry: Entry) => validFrom(entry) ?? entry.modified;
    // A file's date is exact only to the second.
    const firstSaved = (entry: Entry) => this.#history.firstSavedAt(entry.id) ?? entry.modified;
    return (stated(a) - stated(b) || firstSaved(a) - firstSaved(b) || byKey(a, b)) > 0;
  }

  /** A file of rules touches many subjects, and any edit renews its date, so it corrects no one entry. */
  #isRulesOnTop(a: Entry, b: Entry): boolean {
    const [rules, other] = rootOf(a.key).isReadOnly ? [a, b] : [b, a];
    return rootOf(rules.key).isReadOnly && !rules.isAdr && this.#isNewer(rules, other);
  }

  #canPair(entry: Entry): boolean {
    return !this.#catalog.isHub(entry) && isCurrent(this.#catalog, entry);
  }
}

/** Whoever linked the two has seen both, and let both stand. */
function isSettled(catalog: Catalog, a: Entry, b: Entry): boolean {
  const linksTo = (from: Entry, to: Entry) =>
    linksOut(catalog, from).some(
      ({ entry, link }) => entry === to && ![link.type, link.edge].includes("contradicts"),
    );
  return areDistinct(a, b) || linksTo(a, b) || linksTo(b, a);
}

/** They are of one project, or of a project and its parent, or one is of none. */
function isInReach(catalog: Catalog, a: Entry, b: Entry): boolean {
  const [hubsA, hubsB] = [hubsOf(catalog, a), hubsOf(catalog, b)];
  const isBelow = (lower: Entry[], upper: Entry[]) =>
    lower.some((hub) => ancestryOf(catalog, hub).some((above) => upper.includes(above)));
  if (hubsA.length && hubsB.length) return isBelow(hubsA, hubsB) || isBelow(hubsB, hubsA);
  // An entry of no project is still about the repository whose code it names.
  const [first, second] = [a, b].map(({ anchors }) => hasAnchors(anchors) && anchors?.[REPOSITORY_KEY]);
  return !first || !second || first === second;
}

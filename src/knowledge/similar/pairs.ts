import { letOthersRun } from "../../base/async.ts";
import { type Entry, validFrom } from "../../entry/entry.ts";
import type { SearchEngine } from "../../search/engine.ts";
import type { History } from "../../store/history.ts";
import { byKey, type Catalog } from "../catalog/index.ts";
import { sameHubs } from "../projects/index.ts";
import { mayBeCopy } from "./copies.ts";
import { mayBeCorrection } from "./corrections.ts";
import { duplicateScore } from "./duplicates.ts";
import type { Scored } from "./likeness.ts";
import { PairIndex, type PairIndexParts, type PartnerTest } from "./pair-index.ts";
import { canPair, isOpenPair, MOST_ASKED } from "./rules.ts";
import { areDistinct } from "./settled.ts";

export type Pair = [older: Entry, newer: Entry];

/** Of an entry's partners, only the closest few may correct or repeat it. */
const MOST_REVIEWED = 3;
const AT_ONCE = 100;
const MOST_EMBEDDED_EARLY = 60;

/**
 * Open pairs: two current entries on the same subject, of which nobody has said whether one replaces the other. The
 * index knows which texts are alike. All else is cheap and can change without them, so it is decided on each lookup.
 */
export class Pairs {
  readonly index: PairIndex;
  readonly #catalog: Catalog;
  readonly #search: SearchEngine;
  readonly #history: History;
  readonly #times = new WeakMap<Entry, { stated: number; firstSaved?: number }>();

  constructor(parts: PairIndexParts & { history: History }) {
    this.index = new PairIndex(parts);
    this.#catalog = parts.catalog;
    this.#search = parts.search;
    this.#history = parts.history;
  }

  /** The entries to ask this one's writer about, the closest first. */
  async partnersOf(entry: Entry, isInScope: (other: Entry) => boolean): Promise<Entry[]> {
    const test: PartnerTest = (own, other) => isInScope(other) && this.#isPair(own, other);
    const partners = await this.index.closest(this.#pairable([entry]), test, MOST_REVIEWED);
    return partners
      .flat()
      .filter(({ entry: other, score }) =>
        this.#isNewer(other, entry)
          ? this.#mayCorrect(entry, { entry: other, score })
          : this.#mayCorrect(other, { entry, score }),
      )
      .slice(0, MOST_ASKED)
      .map((partner) => partner.entry);
  }

  /** For those of the entries that have one, the newer entry that may replace it. */
  async newerOf(entries: Entry[]): Promise<Map<Entry, Entry>> {
    const open = this.#pairable(entries);
    const partners = await this.index.closest(open, this.#isNewerPartner, MOST_REVIEWED);
    return new Map(
      open.flatMap((entry, i): Pair[] => {
        const newer = partners[i]?.find((partner) => this.#mayCorrect(entry, partner));
        return newer ? [[entry, newer.entry]] : [];
      }),
    );
  }

  /** The pairs of these entries that are worth a review, the closest first. */
  async among(entries: Entry[]): Promise<Pair[]> {
    const pairs = await this.#among(entries);
    if (pairs.length === 0 || this.#search.pending === 0) return pairs;
    // Without vectors, as in a fresh clone, the words alone make too many pairs. The model checks the weakest.
    const doubtful = [...new Set(pairs.toReversed().flat())].slice(0, MOST_EMBEDDED_EARLY);
    await this.#search.embedStartsOf(doubtful);
    await this.index.compareAgain(doubtful);
    return this.#among(entries);
  }

  /** Each of the entries that has a near duplicate in its project, with one of them. */
  async nearDuplicates(entries: Entry[]): Promise<Map<Entry, Entry>> {
    const twins = new Map<Entry, Entry>();
    const catalog = this.#catalog;
    const { profileOf } = this.index;
    const isPeer: PartnerTest = (entry, other) =>
      canPair(catalog, other) &&
      sameHubs(catalog, entry.part_of, other.part_of) &&
      !areDistinct(catalog, entry, other);
    if (entries.length > 0) await this.index.finish();
    const suspects = entries.filter((entry) => this.index.mayHaveCopy(entry));
    await this.#forEach(suspects, isPeer, (entry, partners) => {
      const others = partners
        .map((partner) => partner.entry)
        .filter((other) => this.index.mayHaveCopy(other));
      if (twins.has(entry)) return;
      const own = profileOf(entry);
      const twin = others.find(
        (other) => duplicateScore(own, profileOf(other)) && mayBeCopy(entry, other, profileOf),
      );
      if (twin) twins.set(entry, twin).set(twin, twins.get(twin) ?? entry);
    });
    return twins;
  }

  async #among(entries: Entry[]): Promise<Pair[]> {
    const found: { pair: Pair; score: number }[] = [];
    await this.#forEach(entries, this.#isNewerPartner, (entry, others) => {
      for (const newer of others)
        if (this.#mayCorrect(entry, newer)) found.push({ pair: [entry, newer.entry], score: newer.score });
    });
    return found.sort((a, b) => b.score - a.score).map(({ pair }) => pair);
  }

  /** Visits each entry with its closest partners, and lets other calls through in between. */
  async #forEach(
    entries: Entry[],
    test: PartnerTest,
    visit: (entry: Entry, partners: Scored[]) => void,
  ): Promise<void> {
    const open = this.#pairable(entries);
    if (open.length === 0) return;
    await this.index.finish();
    for (let at = 0; at < open.length; at += AT_ONCE) {
      const batch = open.slice(at, at + AT_ONCE);
      for (const [i, others] of (await this.index.closest(batch, test, MOST_REVIEWED)).entries())
        visit(batch[i] as Entry, others);
      await letOthersRun();
    }
  }

  #pairable(entries: Entry[]): Entry[] {
    return entries.filter((entry) => canPair(this.#catalog, entry));
  }

  #mayCorrect(older: Entry, { entry: newer, score }: Scored): boolean {
    return mayBeCorrection(older, newer, score, this.index.profileOf);
  }

  #isPair(a: Entry, b: Entry): boolean {
    return this.#isNewer(b, a) ? isOpenPair(this.#catalog, a, b) : isOpenPair(this.#catalog, b, a);
  }

  readonly #isNewerPartner: PartnerTest = (entry, other) =>
    this.#isNewer(other, entry) && isOpenPair(this.#catalog, entry, other);

  /** By when each came to be, which a new tag or a confirmation does not change. */
  #isNewer(a: Entry, b: Entry): boolean {
    const [first, second] = [this.#timesOf(a), this.#timesOf(b)];
    if (first.stated !== second.stated) return first.stated > second.stated;
    // A stated time is exact only to the second.
    first.firstSaved ??= this.#history.firstSavedAt(a.id) ?? a.modified;
    second.firstSaved ??= this.#history.firstSavedAt(b.id) ?? b.modified;
    return (first.firstSaved - second.firstSaved || byKey(a, b)) > 0;
  }

  #timesOf(entry: Entry) {
    const times = this.#times.get(entry) ?? { stated: validFrom(entry) ?? entry.modified };
    this.#times.set(entry, times);
    return times;
  }
}

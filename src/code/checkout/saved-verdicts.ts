import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import { attempt, isSystemError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { sparse } from "../../base/sparse.ts";
import { VERSION } from "../../base/version.ts";
import type { Finding, Note, Verdict } from "../checker.ts";
import type { Read, Snapshot } from "../repository/index.ts";
import { type Fact, factOf, renewed } from "./facts.ts";

// Raise the number whenever a rule changes.
const FORMAT = `inkwell ${VERSION} verdicts 11`;
const MOST_SAVED = 200_000;

/** A finding, with its ref as a place in the note. The cache holds no words of a note, so a purge need not reach it. */
type Mark = [start: number, length: number, now?: string];

interface Saved<F = Fact> {
  facts: F[];
  /** What is gone, changed and awaited. */
  marks?: Mark[][];
}

/** The verdicts on one checkout, kept between processes. A commit overturns few of them. */
export class SavedVerdicts {
  readonly #path: string;
  #loaded: Map<string, Saved> | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** None unless all of its facts still hold. */
  async get(note: Note, snapshot: Snapshot): Promise<{ verdict?: Verdict; facts: Fact[] } | undefined> {
    const saved = this.#all.get(keyOf(note));
    const facts = saved && (await renewed(saved.facts, snapshot));
    if (!facts) return undefined;
    saved.facts = facts;
    if (!saved.marks) return { facts };
    const [gone = [], changed = [], awaited = []] = saved.marks.map((marks) =>
      marks.map(([start, length, now]) => ({
        ref: wordsOf(note).slice(start, start + length),
        ...sparse({ now }),
      })),
    );
    return { verdict: { gone, changed, awaited: awaited.map(({ ref }) => ref) }, facts };
  }

  set(note: Note, verdict: Verdict | undefined, facts: Fact[]): void {
    const markOf = ({ ref, now }: Finding): Mark => [wordsOf(note).indexOf(ref), ref.length, now];
    const marks =
      verdict &&
      [verdict.gone, verdict.changed, verdict.awaited.map((ref) => ({ ref }))].map((all) => all.map(markOf));
    const key = keyOf(note);
    // The newest come last, and so are the ones that are saved.
    this.#all.delete(key);
    if (!marks?.flat().some(([start]) => start < 0)) this.#all.set(key, { facts, marks });
  }

  /** Each fact is written once, and the verdicts give its number. */
  save(): void {
    const numbers = new Map<string, number>();
    const numberOf = ({ read, value }: Fact) => {
      const text = `${read}\0${value}`;
      return numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
    };
    const verdicts = [...this.#all]
      .slice(-MOST_SAVED)
      .map(([key, { facts, marks }]) => [key, { facts: facts.map(numberOf), marks }]);
    const facts = [...numbers.keys()].map((text) => text.split("\0"));
    // Without the cache, the next process only judges them again.
    attempt(() => writeCacheFile(this.#path, FORMAT, [JSON.stringify([facts, verdicts])]), isSystemError);
  }

  get #all(): Map<string, Saved> {
    if (this.#loaded) return this.#loaded;
    const text = readCacheFile(this.#path, FORMAT)?.[0]?.toString() ?? "[[], []]";
    const [pairs, verdicts] = JSON.parse(text) as [[Read, string][], [string, Saved<number>][]];
    const all = pairs.map(([read, value]) => factOf(read, value));
    this.#loaded = new Map(
      verdicts.map(([key, { facts, marks }]) => [key, { facts: facts.map((i) => all[i] as Fact), marks }]),
    );
    return this.#loaded;
  }
}

const wordsOf = ({ text, resource = "" }: Note) => `${text}\n${resource}`;

/** The date matters only to a note without a record. */
function keyOf(note: Note): string {
  const { anchors, date, file, isOwn, isByLine, isByInkwell } = note;
  return sha256(wordsOf(note) + JSON.stringify([anchors ?? date, file, isOwn, isByLine, isByInkwell])).slice(
    0,
    24,
  );
}

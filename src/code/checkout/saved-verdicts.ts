import { later } from "../../base/async.ts";
import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import { attempt, isSystemError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { sparse } from "../../base/sparse.ts";
import { VERSION } from "../../base/version.ts";
import type { AnchorRecord } from "../../entry/anchors.ts";
import type { EvidenceVerdict, Note, Verdict } from "../checker.ts";
import type { Read } from "../repository/index.ts";
import { type Fact, factOf } from "./facts.ts";

// Raise the number whenever a rule changes.
const FORMAT = `inkwell ${VERSION} verdicts 14`;
const MOST_SAVED = 200_000;
const KEY_LENGTH = 24;
/** Judging that took less than this is quicker to repeat than to save. */
const WORTH_SAVING_MS = 300;
const SAVE_AFTER_MS = 5000;

export interface Saved {
  verdict?: Verdict;
  facts: Fact[];
  /** For a note without a record: what it named in the code of its day, and the facts that decide which day that is. */
  found?: { anchors: AnchorRecord; facts: Fact[] };
}

/** A ref as a place in the note, and what is said of it. The cache holds no words of a note, so a purge need not reach it. */
type Span = [start: number, length: number, value?: string];
type Stored = [
  facts: [Read, string][],
  spans: Span[][],
  evidence: EvidenceVerdict[],
  foundFacts?: [Read, string][],
];

/** The verdicts on one checkout, kept between processes. Each is a line of text, which is parsed only if it is asked for. */
export class SavedVerdicts {
  readonly #path: string;
  #unsavedMs = 0;
  #timer: NodeJS.Timeout | undefined;
  #loaded: Map<string, string> | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** What it says stands only if its facts still hold. */
  get(note: Note): Saved | undefined {
    const line = this.#lines.get(keyOf(note));
    if (!line) return undefined;
    const [facts, spans, evidence, foundFacts] = JSON.parse(line.slice(KEY_LENGTH)) as Stored;
    const [gone = [], changed = [], awaited = [], anchors = []] = spans.map((group) =>
      group.map(([start, length, now]) => ({
        ref: wordsOf(note).slice(start, start + length),
        ...sparse({ now }),
      })),
    );
    const factsOf = (pairs: Stored[0]) => pairs.map(([read, value]) => factOf(read, value));
    const isEmpty = gone.length + changed.length + awaited.length + evidence.length === 0;
    return {
      verdict: isEmpty ? undefined : { gone, changed, awaited: awaited.map(({ ref }) => ref), evidence },
      facts: factsOf(facts),
      found: foundFacts
        ? {
            anchors: Object.fromEntries(anchors.map(({ ref, now = "" }) => [ref, now])),
            facts: factsOf(foundFacts),
          }
        : undefined,
    };
  }

  /** `ms` is how long it took to judge. */
  set(note: Note, { verdict, facts, found }: Saved, ms: number): void {
    this.#unsavedMs += ms;
    if (this.#unsavedMs >= WORTH_SAVING_MS) this.#timer ??= later(SAVE_AFTER_MS, () => this.save());
    const [key, words] = [keyOf(note), wordsOf(note)];
    const spanOf = (ref: string, value?: string): Span => [words.indexOf(ref), ref.length, value];
    const spans = [
      ...[verdict?.gone, verdict?.changed].map((all = []) => all.map(({ ref, now }) => spanOf(ref, now))),
      verdict?.awaited.map((ref) => spanOf(ref)) ?? [],
      Object.entries(found?.anchors ?? {}).map(([ref, anchor]) => spanOf(ref, anchor)),
    ];
    const pairsOf = (all: Fact[]): Stored[0] => all.map(({ read, value }) => [read, value]);
    const stored: Stored = [pairsOf(facts), spans, verdict?.evidence ?? [], found && pairsOf(found.facts)];
    // The newest come last, and so are the ones that are saved.
    this.#lines.delete(key);
    if (spans.flat().every(([start]) => start >= 0)) this.#lines.set(key, key + JSON.stringify(stored));
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#unsavedMs < WORTH_SAVING_MS) return;
    this.#unsavedMs = 0;
    const text = [...this.#lines.values()].slice(-MOST_SAVED).join("\n");
    // Without the cache, the next process only judges them again.
    attempt(() => writeCacheFile(this.#path, FORMAT, [text]), isSystemError);
  }

  get #lines(): Map<string, string> {
    const read = () => readCacheFile(this.#path, FORMAT)?.[0]?.toString().split("\n") ?? [];
    this.#loaded ??= new Map(read().map((line) => [line.slice(0, KEY_LENGTH), line]));
    return this.#loaded;
  }
}

const wordsOf = ({ text, resource = "" }: Note) => `${text}\n${resource}`;

/** The date matters only to a note without a record. */
function keyOf(note: Note): string {
  const { anchors, evidence, date, file, isOwn, isByLine, isAdr, isByInkwell } = note;
  const rest = JSON.stringify([anchors ?? date, evidence, file, isOwn, isByLine, isAdr, isByInkwell]);
  return sha256(wordsOf(note) + rest).slice(0, KEY_LENGTH);
}

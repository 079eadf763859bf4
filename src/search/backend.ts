// The seam between the engine and an index. Users' own backend modules implement it, so it is
// frozen: nothing here may change meaning, and nothing may become required.
//
// A backend stores terms and vectors, and proposes candidates. The engine analyses the text, applies
// the operators, scores the candidates and cuts the snippets, so every backend ranks alike.

/** A unit vector in a quarter of the memory: component `i` is `values[i] * scale`. */
export interface Vector {
  values: Int8Array;
  scale: number;
}

export interface IndexedEntry {
  /** Unique, and stable while the file stays where it is. */
  key: string;
  /** Changes whenever the file does. */
  version: string;
  /**
   * With repeats. Store them as they are: each is 1 to 64 UTF-16 code units, and its only ASCII
   * characters are `a-z`, `0-9` and `_`.
   */
  terms: string[];
  /** For a backend that also offers the text to other tools. Search does not use it. */
  fields?: { id: string; title: string; type: string; tags: string[]; text: string };
}

/**
 * Whether the file has this version right now; without a version, whether it is gone. An index that
 * processes share asks under its own lock, and skips what a slower process sends too late.
 */
export type IsCurrent = (key: string, version?: string) => boolean;

/** What an index holds of one entry. */
export interface IndexedVersion {
  version: string;
  /** `setVectors` was called for this version with `complete`. */
  embedded: boolean;
}

export interface EntryVectors {
  key: string;
  /** Skip the entry if the index holds another version, or none. */
  version: string;
  /** They replace the entry's earlier ones. All vectors of one index have the same length. */
  vectors: Vector[];
  /** False while more are to come. */
  complete: boolean;
}

export interface Statistics {
  entries: number;
  /** The mean length of `terms`; 0 for an empty index. */
  averageLength: number;
  /** For each term that was asked about, how many entries hold it. */
  frequencies: number[];
}

export interface CandidateQuery {
  /** An entry needs only one of them. `weight` is the term's rarity (IDF), for a backend without its own. */
  terms: { term: string; weight: number }[];
  vector?: Vector;
  /** How many entries to take from each side: the best by terms (BM25 or the like), and the nearest by vector. */
  limit: number;
  /** Only entries that pass count towards `limit`. It can be slow: ask best first, and stop when there are enough. */
  accepts(key: string): boolean;
  /** A shortcut that may be ignored: `accepts` refuses any entry that lacks all the terms of one of these groups. */
  required: string[][];
}

export interface Candidate {
  key: string;
  /**
   * The query vector's cosine with each of the entry's vectors, in their order, whichever side found
   * the entry. Absent or empty if either has no vector.
   */
  cosines?: number[];
}

/**
 * An index is a cache: the engine compares it with the files and sends what differs. `open` comes
 * first, and `put`, `remove`, `setVectors` and `save` never overlap; reads may come at any time.
 * Several processes can share a store, so a write that is repeated must do no harm.
 */
export interface SearchBackend {
  readonly name: string;
  /** Processes on several machines may share the store. */
  readonly distributed?: boolean;
  /**
   * What the index holds from earlier runs, by key; the engine keeps the map and changes it. `format`
   * names the analyser and the model: an index that was built under another must be emptied.
   */
  open(format: string, isCurrent?: IsCurrent): Promise<Map<string, IndexedVersion>>;
  /**
   * False if the index was deleted or rebuilt by someone else, or holds fewer than `entries`. The
   * engine asks after its writes and when a read fails, and on false calls `open` again.
   */
  isIntact?(entries: number): Promise<boolean>;
  /** Adds entries, or replaces them and drops their vectors. */
  put(entries: IndexedEntry[]): Promise<void>;
  /** Unknown keys are ignored. */
  remove(keys: string[]): Promise<void>;
  setVectors(entries: EntryVectors[]): Promise<void>;
  statistics(terms: string[]): Promise<Statistics>;
  /** Up to `limit` distinct terms that start with `prefix`, the most frequent first. */
  termsStartingWith(prefix: string, limit: number): Promise<string[]>;
  /** The best entries by terms and the best by vector, each once, in any order. */
  candidates(query: CandidateQuery): Promise<Candidate[]>;
  /** Persists the index. With `erase`, no trace of a removed or replaced entry may stay in its storage. */
  save(options: { erase: boolean }): Promise<void>;
  /** Also called when `open` was not. */
  close(): Promise<void>;
}

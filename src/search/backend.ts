import type { Vector } from "./vector.ts";

/** What search needs of an entry. */
export interface SearchDocument {
  /** Unique, and stable while the file stays where it is. */
  key: string;
  /** Changes whenever the file does. */
  version: string;
  id: string;
  title: string;
  tags: string[];
  type: string;
  aliases?: string[];
  body: string;
}

export interface Held {
  version: string;
  /** Every vector of the entry is there. */
  embedded: boolean;
}

export interface CandidateQuery {
  /** Empty for a search by meaning alone. */
  text: string;
  vector?: Vector;
  /** The filters. They apply before the cut to `limit`. */
  accepts(key: string): boolean;
  /** How many to take from each of the two sides. */
  limit: number;
}

export interface Candidate {
  key: string;
  /** BM25 over the sum of the query's IDFs: about 1 when every term is there once. */
  keyword: number;
  /** None while the entry has no vector. */
  cosine?: number;
}

/** An index over documents. It is a cache: the engine compares it with the files and sends what differs. */
export interface SearchBackend {
  readonly name: string;
  /** What the index holds from earlier runs, by key. */
  open(): Promise<Map<string, Held>>;
  /** Adds documents, or replaces them together with their vectors. */
  put(documents: SearchDocument[]): Promise<void>;
  remove(keys: string[]): Promise<void>;
  /** The whole entry's vector first, then its passages'. */
  setVectors(key: string, vectors: Vector[], complete: boolean): Promise<void>;
  candidates(query: CandidateQuery): Promise<Candidate[]>;
  /** Persists the index, with no trace of what was removed. */
  save(): Promise<void>;
  close(): Promise<void>;
}

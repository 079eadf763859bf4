import type { Embedder } from "../embed/embedder.ts";
import type { SearchBackend, Vector } from "./backend.ts";
import type { SearchDocument } from "./document.ts";
import type { Planner } from "./query/plan.ts";

export const SEARCH_MODES = ["hybrid", "keyword", "semantic", "literal"] as const;
export const MATCHES = ["strong", "weak", "none"] as const;

/** Entries are identified by key. The optional functions supply what only the store knows about them. */
export interface SearchRequest {
  query: string;
  mode: (typeof SEARCH_MODES)[number];
  limit: number;
  /** Leave out the hits that are far behind the best, even if that leaves fewer than `limit`. */
  dropsLaggards?: boolean;
  /** The caller's filters. */
  accepts(key: string): boolean;
  /** A person is still typing: the last word may be incomplete, and a title that fits comes first. */
  isTyping?: boolean;
  /** Whether an entry is of the caller's own project. */
  isPreferred?(key: string): boolean;
  /** How often each was recalled. */
  usesOf?(keys: string[]): Promise<Map<string, number>>;
  /** The entries whose change made this one stale. */
  correctionsOf?(key: string): string[];
  /** For those that have one, the newer entry on the same subject. */
  newerOf?(keys: string[]): Promise<Map<string, string>>;
}

/** An index that is up to date with its documents. */
export interface OpenIndex {
  documents: ReadonlyMap<string, SearchDocument>;
  backend: SearchBackend;
  planner: Planner;
  /** Names the analyser and the model. What is derived from the index holds only under the same. */
  format: string;
  embedder: Embedder | undefined;
  /** Nothing if there is no model, or no entry has a vector to compare it with. */
  embed(query: string): Promise<Vector | undefined>;
  /** The vectors that exist already. A long text has that of its first passage. */
  cachedVectors(texts: Pick<SearchDocument, "title" | "body">[]): (Vector | undefined)[];
}

export interface Hit {
  key: string;
  score: number;
  /** Of a long entry's passages, the nearest in meaning. */
  passage?: number;
}

export type Match = (typeof MATCHES)[number];

export interface Ranking {
  /** In the order to show them, `limit` at most. */
  hits: Hit[];
  match: Match;
  unmatchedTerms?: string[];
  correctedQuery?: string;
  removedByOperators?: number;
  /** The query rules out a word, which was therefore not looked for. */
  hasExclusion?: boolean;
  /** For an entry, the function that tells how much of the query a part of its text holds. */
  relevance(document: SearchDocument): (text: string) => number;
}

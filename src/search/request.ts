import type { SearchDocument } from "./document.ts";

export const SEARCH_MODES = ["hybrid", "keyword", "semantic", "literal"] as const;

export interface SearchRequest {
  query: string;
  mode: (typeof SEARCH_MODES)[number];
  accepts(key: string): boolean;
  limit: number;
}

export interface Hit {
  key: string;
  score: number;
  /** Of a long entry's passages, the nearest in meaning. */
  passage?: number;
}

export type Match = "strong" | "weak" | "none";

export interface Ranking {
  /** Best first, and more than `limit` where there are more, so that the caller can reorder. */
  hits: Hit[];
  match: Match;
  unmatchedTerms?: string[];
  correctedQuery?: string;
  /** For an entry, the function that tells how much of the query a part of its text holds. */
  relevance(document: SearchDocument): (text: string) => number;
}

/** An entry near a text. `similarity` is 0 for unrelated texts and 1 for paraphrases; none without vectors. */
export interface Neighbour {
  key: string;
  /** About 1 when the entry holds every word of the text. */
  keyword: number;
  similarity?: number;
}

import { type AnyOrama, create, type Tokenizer } from "@orama/orama";
import type { Analyser } from "../analyser.ts";
import type { Postings } from "./postings.ts";

/** What Orama stores of an entry. Its id is the slot, so Orama's internal id is the slot plus one. */
export interface OramaDocument {
  id: string;
  text: string;
}

export interface Where {
  /** Picks the slots to return from the scores of all. */
  select(scores: Float32Array): number[];
}

/** Orama with our tokenizer and index. The stock ones rank far below BM25 and keep every text twice. */
export function createOrama(analyser: Analyser, postings: Postings): AnyOrama {
  const tokenizer: Tokenizer = {
    language: "any",
    normalizationCache: new Map(),
    tokenize: (text) => analyser.terms(text),
  };
  const index = {
    create: () => ({ vectorIndexes: {} }),
    getSearchableProperties: () => ["text"],
    getSearchablePropertiesWithTypes: () => ({ text: "string" }),
    insert: (
      _self: unknown,
      _data: unknown,
      _property: string,
      id: string,
      _internal: number,
      text: string,
    ) => postings.add(Number(id), tokenizer.tokenize(text)),
    searchByWhereClause: (_data: unknown, _tokenizer: unknown, where: Where) => where,
    search: (_data: unknown, term: string, ...rest: unknown[]) => {
      const scores = postings.scores(tokenizer.tokenize(term));
      return (rest[8] as Where).select(scores).map((slot) => [slot + 1, scores[slot]]);
    },
  };
  const documentsStore = { create: () => ({}), store: () => true, count: () => 0, get: () => ({}) };
  return create({
    schema: { text: "string" },
    sort: { enabled: false },
    components: { tokenizer, index: index as never, documentsStore: documentsStore as never },
  });
}

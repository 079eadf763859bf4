import { create, insert, type Results, search, type Tokenizer } from "@orama/orama";
import type { CandidateQuery, IndexedEntry } from "../backend.ts";
import type { MemoryIndex } from "./memory-index.ts";

export interface Database {
  insert(entry: IndexedEntry): void;
  search(query: CandidateQuery): string[];
}

const SCHEMA = { terms: "string[]" } as const;

/**
 * Orama with our tokenizer, index and document store. The stock ones rank far below BM25, know no
 * Russian or Chinese, score every match, and keep each text a second time.
 */
export function createDatabase(memory: MemoryIndex): Database {
  // Text arrives analysed, so that every backend sees the same terms.
  const tokenizer: Tokenizer = {
    language: "any",
    normalizationCache: new Map(),
    tokenize: (text) => text.split(" "),
  };
  const index = {
    create: () => ({ vectorIndexes: {} }),
    getSearchableProperties: () => Object.keys(SCHEMA),
    getSearchablePropertiesWithTypes: () => SCHEMA,
    insert: (_self: unknown, _data: unknown, _property: string, _key: string, id: number, terms: string[]) =>
      memory.postings.add(id - 1, terms),
    // Orama hands whatever this returns to `search`, which can then filter lazily.
    searchByWhereClause: (_data: unknown, _tokenizer: unknown, query: CandidateQuery) => query,
    search: (...parameters: unknown[]) =>
      memory.select(parameters[10] as CandidateQuery).map((slot, rank) => [slot + 1, 1 / (rank + 1)]),
  };
  const documentsStore = {
    create: () => ({}),
    store: () => true,
    count: () => memory.slots.live,
    get: () => ({}),
  };
  const orama = create({
    schema: SCHEMA,
    sort: { enabled: false },
    components: {
      tokenizer,
      index: index as never,
      documentsStore: documentsStore as never,
      validateSchema: () => undefined,
    },
  });
  const { idToInternalId, internalIdToId } = memory.slots;
  Object.assign(orama.internalDocumentIDStore, { idToInternalId, internalIdToId });

  // Both calls are synchronous as long as no component or hook is not.
  return {
    insert({ key, version, terms }) {
      memory.slots.add(key, version, terms.length);
      insert(orama, { id: key, terms });
    },
    search(query) {
      const term = query.terms.map(({ term }) => term).join(" ");
      const parameters = { term, properties: "*", where: query as never, limit: 2 * query.limit } as const;
      return (search(orama, parameters) as Results<unknown>).hits.map(({ id }) => id);
    },
  };
}

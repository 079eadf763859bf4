import type { Pooling, Prefixes } from "./model-spec.ts";

interface Family {
  pattern: RegExp;
  prefixes?: Partial<Prefixes>;
  pooling?: Pooling;
}

const FIND_PASSAGES = "Represent this sentence for searching relevant passages: ";
const INSTRUCTED =
  "Instruct: Given a web search query, retrieve relevant passages that answer the query\nQuery:";

// The prompts and pooling that these models were trained with. ONNX exports seldom record them, and endpoints never.
const FAMILIES: Family[] = [
  {
    pattern: /embedding-?gemma|gemma3_text/,
    prefixes: { query: "task: search result | query: ", document: "title: none | text: " },
  },
  { pattern: /\be5\b.*instruct/, prefixes: { query: `${INSTRUCTED} ` } },
  { pattern: /\be5-(?:small|base|large)/, prefixes: { query: "query: ", document: "passage: " } },
  {
    pattern: /nomic-embed-text|modernbert-embed/,
    prefixes: { query: "search_query: ", document: "search_document: " },
  },
  { pattern: /qwen3-embedding/, prefixes: { query: INSTRUCTED }, pooling: "lasttoken" },
  { pattern: /arctic-embed(?:2|.*v2)/, prefixes: { query: "query: " }, pooling: "cls" },
  {
    pattern: /arctic-embed|mxbai-embed-large|\bbge-\w+-en/,
    prefixes: { query: FIND_PASSAGES },
    pooling: "cls",
  },
  { pattern: /\bbge-|granite-embedding|gte-(?:multilingual|modernbert|\w+-en)/, pooling: "cls" },
];

/** The settings of a well-known model family, from the first of the names that matches one. */
export function familyOf(...names: unknown[]): { prefixes: Prefixes; pooling: Pooling } {
  const [family] = names.flatMap((name) =>
    FAMILIES.filter(({ pattern }) => pattern.test(String(name).toLowerCase())),
  );
  return { prefixes: { query: "", document: "", ...family?.prefixes }, pooling: family?.pooling ?? "mean" };
}

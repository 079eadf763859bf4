import { clip, collapse, words } from "../base/text.ts";
import { countTokens, offsetAfterTokens } from "../base/tokens.ts";
import type { SearchDocument } from "./backend.ts";
import type { Ranking } from "./engine.ts";
import { breakBefore, passagesOf } from "./passages.ts";

export interface Snippet {
  text: string;
  complete: boolean;
  /** Where in the body it starts. */
  offset: number;
}

const LINE_CHARACTERS = 100;

/** Whole bodies while the budget lasts, best hits first; then the passage that matched. */
export function snippetsFor(documents: SearchDocument[], ranking: Ranking, maxTokens: number): Snippet[] {
  const wanted = new Set(words(ranking.query));
  let budget = ranking.match === "none" ? 0 : maxTokens;
  return documents.map(({ body }) => {
    const snippet = snippetOf(body, wanted, budget);
    budget -= countTokens(snippet.text);
    return snippet;
  });
}

function snippetOf(body: string, wanted: Set<string>, budget: number): Snippet {
  if (countTokens(body) <= budget) return { text: body, complete: true, offset: 0 };
  const shared = ({ start, end }: { start: number; end: number }) =>
    new Set(words(body.slice(start, end))).intersection(wanted).size;
  const [best = { start: 0, end: body.length }] = passagesOf(body).sort((a, b) => shared(b) - shared(a));
  const passage = body.slice(best.start, best.end);
  const text =
    budget * 4 < LINE_CHARACTERS
      ? clip(collapse(passage), LINE_CHARACTERS)
      : passage.slice(0, breakBefore(passage, 0, offsetAfterTokens(passage, 0, budget))).trim();
  return { text, complete: false, offset: best.start };
}

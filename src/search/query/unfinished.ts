import { foldAccents } from "../analysis/pieces.ts";
import { bodyOf, namesTextOf, type SearchDocument } from "../document.ts";
import type { OpenIndex } from "../request.ts";
import type { Unfinished } from "./plan.ts";

const LAST_WORD = /(?<![\p{L}\p{N}\p{M}])\p{L}[\p{L}\p{N}\p{M}]+$/u;
const MOST_WORDS = 200;

/** The word that a person may still be typing, and the words that it may become. */
export async function unfinishedIn(query: string, index: OpenIndex): Promise<Unfinished | undefined> {
  const [typed = ""] = LAST_WORD.exec(query.slice(-200)) ?? [];
  const piece = index.planner.piecesOf(typed).at(-1);
  if (!piece || piece.kind === "gram") return undefined;
  return {
    start: piece.text,
    terms: await index.backend.termsStartingWith(foldAccents(piece.text), MOST_WORDS),
    words: wordsStartingWith(piece.text, index.documents.values()),
  };
}

/** Completions taken from entries' text, one from each. The index has only stems, of which none starts with "writin". */
function wordsStartingWith(start: string, documents: Iterable<SearchDocument>): string[] {
  // It is tried first, being far quicker than a pattern with Unicode classes.
  const letters = new RegExp(start, "i");
  const word = new RegExp(`(?<![\\p{L}\\p{N}])${start}[\\p{L}\\p{M}]*`, "giu");
  const firstIn = (text: string) => {
    word.lastIndex = text.search(letters);
    return letters.test(text) ? word.exec(text)?.[0].toLowerCase() : undefined;
  };
  const found = new Set<string>();
  for (const document of documents) {
    const first = firstIn(namesTextOf(document)) ?? firstIn(bodyOf(document));
    if (first && found.add(first).size === MOST_WORDS) break;
  }
  return [...found];
}

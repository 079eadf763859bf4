import { clip, collapse } from "../base/text.ts";
import { countTokens, offsetAfterTokens } from "../base/tokens.ts";
import { bodyOf, type SearchDocument } from "./document.ts";
import { breakBefore, passagesOf, type Span } from "./passages.ts";
import type { Ranking } from "./request.ts";
import { sentencesOf } from "./sentences.ts";

export interface Snippet {
  text: string;
  complete: boolean;
  /** Where in the body the part that matched starts. */
  offset: number;
}

const LINE_CHARACTERS = 100;
const PASSAGE_TOKENS = { best: 250, other: 110 };
/** What is set aside for each later hit, so that it still gets a sentence. */
const SENTENCE_TOKENS = 45;
const LEAST_TOKENS = 4;
const MEANING_BONUS = 0.15;

/** Whole bodies while the budget lasts, best hits first; then the sentences that matched. */
export function snippetsFor(documents: SearchDocument[], ranking: Ranking, maxTokens: number): Snippet[] {
  if (ranking.match === "none") return documents.map((document) => firstLine(bodyOf(document)));
  const sizes = documents.map((document) => countTokens(bodyOf(document)));
  const share = Math.min(SENTENCE_TOKENS, maxTokens / 2 / documents.length);
  let setAside = sizes.reduce((sum, size) => sum + Math.min(size, share), 0);
  let budget = maxTokens;
  return documents.map((document, i) => {
    const size = sizes[i] as number;
    setAside -= Math.min(size, share);
    const room = Math.max(LEAST_TOKENS, budget - setAside);
    const wish = Math.min(room, i === 0 ? PASSAGE_TOKENS.best : PASSAGE_TOKENS.other);
    // A sentence that runs over may borrow from the hits below it, which matter less.
    const most = Math.max(
      room,
      Math.min(budget - LEAST_TOKENS * (documents.length - 1 - i), 2 * SENTENCE_TOKENS),
    );
    const snippet =
      size <= room
        ? { text: bodyOf(document), complete: true, offset: 0 }
        : excerpt(document, ranking, wish, most);
    budget -= snippet.complete ? size : countTokens(snippet.text);
    return snippet;
  });
}

function firstLine(body: string): Snippet {
  const text = clip(collapse(body.slice(0, 4 * LINE_CHARACTERS)), LINE_CHARACTERS);
  return { text, complete: text === body, offset: 0 };
}

/** The best sentence, grown by whole neighbours to `wish` tokens. Only one longer than `most` is cut. */
function excerpt(document: SearchDocument, ranking: Ranking, wish: number, most: number): Snippet {
  const [body, key] = [bodyOf(document), document.key];
  const relevance = ranking.relevance(document);
  const sentences = sentencesOf(body);
  const textOf = ({ start, end }: Span) => body.slice(start, end);
  const scores = sentences.map((sentence) => relevance(textOf(sentence)));
  const nearest = ranking.hits.find((hit) => hit.key === key)?.passage;
  const passage = nearest === undefined ? undefined : passagesOf(body, nearest + 1)[nearest];
  const centre = indexOfBest(
    sentences.map(({ start, end }, i) => {
      const around = (scores[i - 1] ?? 0) + (scores[i + 1] ?? 0);
      return (
        (scores[i] as number) +
        0.2 * around +
        (passage && end > passage.start && start < passage.end ? MEANING_BONUS : 0)
      );
    }),
  );
  const best = sentences[centre] ?? { start: 0, end: 0 };
  let tokens = countTokens(textOf(best));
  if (tokens > most)
    return {
      text: cutDown(textOf(best), Math.min(most, wish), relevance),
      complete: false,
      offset: best.start,
    };

  let [first, last] = [centre, centre];
  const take = (i: number) => {
    const sentence = sentences[i];
    const size = sentence ? countTokens(textOf(sentence)) : Infinity;
    if (tokens + size > wish) return false;
    [first, last, tokens] = [Math.min(first, i), Math.max(last, i), tokens + size];
    return true;
  };
  // An answer more often follows the words of its question than goes before them.
  const looksBack = () =>
    (scores[first - 1] ?? 0) > (scores[last + 1] ?? 0) || last - centre > 2 * (centre - first) + 1;
  while (looksBack() ? take(first - 1) || take(last + 1) : take(last + 1) || take(first - 1));
  const text = body.slice(sentences[first]?.start, sentences[last]?.end).trim();
  return { text, complete: text === body.trim(), offset: best.start };
}

/** The part of an overlong sentence that matches best, with a mark where it was cut. */
function cutDown(sentence: string, tokens: number, relevance: (text: string) => number): string {
  const parts: Span[] = [];
  for (let start = 0; parts.at(-1)?.end !== sentence.length; ) {
    const limit = Math.max(start + 2, offsetAfterTokens(sentence, start, tokens - 2));
    const end = breakBefore(sentence, start, limit);
    parts.push({ start, end });
    start = Math.max(
      start + 1,
      breakBefore(sentence, start, offsetAfterTokens(sentence, start, tokens / 2 - 1)),
    );
  }
  const { start, end } = parts[
    indexOfBest(parts.map((part) => relevance(sentence.slice(part.start, part.end))))
  ] as Span;
  return `${start > 0 ? "…" : ""}${sentence.slice(start, end).trim()}${end < sentence.length ? "…" : ""}`;
}

function indexOfBest(scores: number[]): number {
  return scores.reduce((best, score, i) => (score > (scores[best] as number) ? i : best), 0);
}

import { calibrated } from "../../embed/embedder.ts";
import type { CandidateQuery } from "../backend.ts";
import { embeddedCuesOf, type SearchDocument } from "../document.ts";
import type { OpenIndex } from "../request.ts";
import type { KeywordScorer, KeywordScores } from "./keyword-scorer.ts";

/** An entry that a backend proposed, with how it matches by words and by meaning. */
export interface ScoredCandidate {
  key: string;
  keywords: KeywordScores;
  /** Calibrated cosines, 0 for unrelated and 1 for a paraphrase: the whole entry's, then its passages'. Empty without vectors. */
  similarities: number[];
  /** That of its nearest cue. */
  cue?: number;
}

export interface Retrieval extends CandidateQuery {
  scorer: KeywordScorer;
}

export async function candidatesFor(
  { scorer, ...query }: Retrieval,
  index: OpenIndex,
): Promise<ScoredCandidate[]> {
  const { backend, documents, embedder } = index;
  if (documents.size === 0 || (query.terms.length === 0 && !query.vector)) return [];
  const calibration = embedder?.queryCalibration;
  return (await backend.candidates(query)).flatMap(({ key, cosines = [] }) => {
    const document = documents.get(key);
    const similarities = calibration ? cosines.map((cosine) => calibrated(cosine, calibration)) : [];
    if (!document) return [];
    const cues = similarities.splice(Math.max(1, similarities.length - embeddedCuesOf(document).length));
    return {
      key,
      keywords: scorer.score(document),
      similarities,
      cue: cues.length ? Math.max(...cues) : undefined,
    };
  });
}

/** A filter that also tests an entry's text, once: both sides of the index may ask about one entry. */
export function narrowed(
  accepts: (key: string) => boolean,
  test: (document: SearchDocument) => boolean,
  { documents }: OpenIndex,
) {
  const verdicts = new Map<string, boolean>();
  return (key: string) => {
    const document = documents.get(key);
    const verdict = verdicts.get(key) ?? (document !== undefined && accepts(key) && test(document));
    verdicts.set(key, verdict);
    return verdict;
  };
}

import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";

export interface Passage {
  _id: string;
  title?: string;
  text: string;
  /** A query that names one is asked of that conversation's entries only. */
  conversation?: string;
}

export interface Question {
  _id: string;
  text: string;
  conversation?: string;
  /** The grade of each entry that answers it. */
  grades: Map<string, number>;
}

export interface RetrievalSet {
  name: string;
  corpus: Passage[];
  questions: Question[];
}

const linesOf = (path: string) =>
  readFileSync(path, "utf8")
    .split(/\r?\n/)
    .filter((line) => line.trim());

/** A folder in BEIR's layout, with its judgements in `qrels.tsv` or `qrels/test.tsv`. */
export function readSet(folder: string): RetrievalSet {
  const flat = existsSync(join(folder, "qrels.tsv"));
  const grades = new Map<string, Map<string, number>>();
  for (const line of linesOf(join(folder, flat ? "qrels.tsv" : "qrels/test.tsv"))) {
    const [query = "", entry = "", grade] = line.split("\t");
    if (Number(grade) > 0) grades.set(query, (grades.get(query) ?? new Map()).set(entry, Number(grade)));
  }
  const corpus: Passage[] = linesOf(join(folder, "corpus.jsonl")).map((line) => JSON.parse(line));
  // Its questions are meant for one conversation; those of locomo-sessions are asked of all, as others publish them.
  const isScoped = basename(resolve(folder)) === "locomo-observations";
  const questions = linesOf(join(folder, "queries.jsonl"))
    .map((line) => JSON.parse(line) as Question)
    // BEIR keeps the queries of every split in one file; elsewhere a query without an answer counts as 0.
    .filter(({ _id }) => flat || grades.has(_id))
    .map(({ _id, text, conversation }) => ({
      _id,
      text,
      conversation: isScoped ? conversation : undefined,
      grades: grades.get(_id) ?? new Map(),
    }));
  return { name: basename(resolve(folder)), corpus, questions };
}

export function ndcg(ranked: string[], grades: Map<string, number>, depth = 10): number {
  const gain = (list: number[]) =>
    list.slice(0, depth).reduce((sum, grade, i) => sum + grade / Math.log2(i + 2), 0);
  return (
    gain(ranked.map((id) => grades.get(id) ?? 0)) / (gain([...grades.values()].sort((a, b) => b - a)) || 1)
  );
}

export function recall(ranked: string[], grades: Map<string, number>, depth = 5): number {
  return ranked.slice(0, depth).filter((id) => grades.has(id)).length / (grades.size || 1);
}

export function reciprocalRank(ranked: string[], grades: Map<string, number>): number {
  const rank = ranked.findIndex((id) => grades.has(id)) + 1;
  return rank && 1 / rank;
}

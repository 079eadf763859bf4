// The task under way in a conversation, as how relevant each entry was to it. So hooks need keep no prompt's text.
import { attempt } from "../../base/errors.ts";
import { round } from "../../base/sparse.ts";

/** By id. It is empty until a prompt has had a subject. */
export type Task = Map<string, number>;

export const taskText = (task: Task) => JSON.stringify([...task].map(([id, score]) => [id, round(score, 2)]));

export function parseTask(text = "[]"): Task {
  const pairs = attempt(() => [...new Map<string, unknown>(JSON.parse(text))], [SyntaxError, TypeError]);
  return new Map(pairs?.map(([id, score]) => [id, Number(score) || 0]));
}

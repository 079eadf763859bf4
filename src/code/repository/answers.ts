import { isNotCloned } from "../unchecked.ts";

/** Keeps answers that cannot change. A failure is not kept, so the next caller asks again. */
export class Answers {
  readonly #answers = new Map<string, Promise<unknown>>();
  readonly #most: number;

  /** Beyond `most` answers, the one that was used longest ago is dropped. */
  constructor(most = Infinity) {
    this.#most = most;
  }

  once<T>(question: string, ask: () => Promise<T>): Promise<T> {
    const answer =
      this.#answers.get(question) ??
      ask().catch((error) => {
        // What the clone lacks stays so until a fetch, after which all is asked anew.
        if (!isNotCloned(error)) this.#answers.delete(question);
        throw error;
      });
    this.#answers.delete(question);
    this.#answers.set(question, answer);
    for (const oldest of this.#answers.keys()) {
      if (this.#answers.size <= this.#most) break;
      this.#answers.delete(oldest);
    }
    return answer as Promise<T>;
  }
}

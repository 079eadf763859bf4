const K1 = 1.2;
const B = 0.75;

/** An inverted index scored by BM25. Slots are never reused; a removed one has length 0. */
export class Postings {
  /** By term: slot, count, slot, count… */
  readonly #lists = new Map<string, number[]>();
  readonly #lengths: number[] = [];
  #count = 0;
  #totalLength = 0;

  add(slot: number, terms: string[]): void {
    for (const term of terms) {
      const list = this.#lists.get(term);
      if (!list) this.#lists.set(term, [slot, 1]);
      else if (list.at(-2) === slot) list.push((list.pop() as number) + 1);
      else list.push(slot, 1);
    }
    this.#setLength(slot, terms.length);
  }

  remove(slot: number): void {
    const length = this.#lengths[slot] ?? 0;
    this.#count -= Math.sign(length);
    this.#totalLength -= length;
    this.#lengths[slot] = 0;
  }

  /** By slot, as a share of the query's summed IDFs. */
  scores(terms: string[]): Float32Array {
    const scores = new Float32Array(this.#lengths.length);
    let idfs = 0;
    for (const term of new Set(terms)) {
      const live = this.#live(term);
      const idf = Math.log(1 + (this.#count - live.length + 0.5) / (live.length + 0.5));
      idfs += idf;
      for (const [slot, count] of live) {
        const norm = K1 * (1 - B + (B * (this.#lengths[slot] ?? 0) * this.#count) / this.#totalLength);
        scores[slot] = (scores[slot] ?? 0) + (idf * count * (K1 + 1)) / (count + norm);
      }
    }
    return scores.map((score) => score / (idfs || 1));
  }

  serialise(): string {
    const lists = [...this.#lists.keys()].map((term) => [term, this.#live(term).flat()] as const);
    return JSON.stringify([this.#lengths, lists.filter(([, list]) => list.length)]);
  }

  load(serialised: string): void {
    const [lengths, lists] = JSON.parse(serialised) as [number[], [string, number[]][]];
    for (const [slot, length] of lengths.entries()) this.#setLength(slot, length ?? 0);
    for (const [term, list] of lists) this.#lists.set(term, list);
  }

  #setLength(slot: number, length: number): void {
    this.#lengths[slot] = length;
    this.#count += Math.sign(length);
    this.#totalLength += length;
  }

  #live(term: string): [slot: number, count: number][] {
    const list = this.#lists.get(term) ?? [];
    const live: [number, number][] = [];
    for (let i = 0; i < list.length; i += 2) {
      if (this.#lengths[list[i] as number]) live.push([list[i] as number, list[i + 1] as number]);
    }
    return live;
  }
}

/** A posting is an entry's slot and how often it holds the term, in one number. */
export const COUNT_BITS = 8;
export const MOST_COUNTED = 255;

/** Postings that no longer change, in four flat arrays, so that loading them builds nothing. */
export class Segment {
  /** The terms in order, end to end. */
  readonly #text: string;
  readonly #termStarts: Uint32Array;
  readonly #listStarts: Uint32Array;
  readonly postings: Uint32Array;
  /** The index of each term that has been looked up. */
  readonly #found = new Map<string, number>();

  constructor(
    text = "",
    termStarts: Uint32Array = new Uint32Array(1),
    listStarts: Uint32Array = new Uint32Array(1),
    postings: Uint32Array = new Uint32Array(),
  ) {
    this.#text = text;
    this.#termStarts = termStarts;
    this.#listStarts = listStarts;
    this.postings = postings;
  }

  get size(): number {
    return this.#termStarts.length - 1;
  }

  get parts(): [string, Uint32Array, Uint32Array, Uint32Array] {
    return [this.#text, this.#termStarts, this.#listStarts, this.postings];
  }

  termAt(index: number): string {
    return this.#text.slice(this.#termStarts[index], this.#termStarts[index + 1]);
  }

  listAt(index: number): Uint32Array {
    return this.postings.subarray(this.#listStarts[index], this.#listStarts[index + 1]);
  }

  list(term: string): Uint32Array | undefined {
    const known = this.#found.get(term);
    if (known !== undefined) return this.listAt(known);
    const index = this.firstFrom(term);
    if (index === this.size || this.termAt(index) !== term) return undefined;
    this.#found.set(term, index);
    return this.listAt(index);
  }

  /** The index of the first term that does not sort before `term`. */
  firstFrom(term: string): number {
    let [low, high] = [0, this.size];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.termAt(middle) < term) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** This segment with newer lists. `moves` gives each slot's new number, or -1 to drop it; none keeps them. */
  merged(newer: Map<string, Uint32Array>, moves?: Int32Array): Segment {
    const added = [...newer.keys()].sort();
    let room = this.postings.length;
    for (const list of newer.values()) room += list.length;
    const postings = new Uint32Array(room);
    const [terms, termStarts, listStarts] = [[] as string[], [0], [0]];
    let end = 0;
    for (let old = 0, fresh = 0; old < this.size || fresh < added.length; ) {
      const [oldTerm, freshTerm] = [old < this.size ? this.termAt(old) : undefined, added[fresh]];
      const term = (
        oldTerm === undefined || (freshTerm !== undefined && freshTerm < oldTerm) ? freshTerm : oldTerm
      ) as string;
      if (term === oldTerm) end = copy(this.listAt(old++), postings, end, moves);
      if (term === freshTerm)
        end = copy(newer.get(added[fresh++] as string) as Uint32Array, postings, end, moves);
      if (end === listStarts.at(-1)) continue;
      terms.push(term);
      termStarts.push((termStarts.at(-1) as number) + term.length);
      listStarts.push(end);
    }
    return new Segment(
      terms.join(""),
      new Uint32Array(termStarts),
      new Uint32Array(listStarts),
      postings.subarray(0, end),
    );
  }
}

function copy(list: Uint32Array, into: Uint32Array, start: number, moves?: Int32Array): number {
  if (!moves) {
    into.set(list, start);
    return start + list.length;
  }
  let end = start;
  for (let i = 0; i < list.length; i++) {
    const posting = list[i] as number;
    const slot = moves[posting >>> COUNT_BITS] as number;
    if (slot >= 0) into[end++] = (slot << COUNT_BITS) | (posting & MOST_COUNTED);
  }
  return end;
}

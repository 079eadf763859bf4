import type { CandidateQuery } from "../backend.ts";
import { bestAccepted } from "./best.ts";
import { Postings } from "./postings.ts";
import { COUNT_BITS, MOST_COUNTED, Segment } from "./segment.ts";
import { Slots, withRoom } from "./slots.ts";
import { VectorTable } from "./vector-table.ts";

const K1 = 1.2;
const B = 0.7;
// Compaction rewrites the whole index, so it waits until this share of it belongs to removed entries.
const MOST_WASTE = { share: 0.3, slots: 200 };

/** Terms and vectors in typed arrays. It holds no text. */
export class MemoryIndex {
  readonly slots = new Slots();
  readonly vectors = new VectorTable();
  postings = new Postings();
  /** Scratch space: a score by slot, all 0 between searches, and the slots that have one. */
  #scores: Float32Array = new Float32Array();
  #scored: Uint32Array = new Uint32Array();

  remove(key: string): void {
    const slot = this.slots.find(key);
    if (slot < 0) return;
    this.slots.remove(slot);
    this.vectors.remove(slot);
  }

  frequency(term: string): number {
    const { lengths, live, count } = this.slots;
    let frequency = 0;
    for (const list of this.postings.lists(term)) {
      if (live === count) frequency += list.length;
      else for (let i = 0; i < list.length; i++) if (lengths[(list[i] as number) >>> COUNT_BITS]) frequency++;
    }
    return frequency;
  }

  /** The best slots by terms, and the best by vector. */
  select({ terms, vector, limit, accepts, required }: CandidateQuery): number[] {
    this.#scores = withRoom(this.#scores, this.slots.count);
    this.#scored = withRoom(this.#scored, this.slots.count);
    const groupsHeld = required.length ? this.#groupsHeld(required) : undefined;
    const keyAt = (slot: number) => this.slots.keyAt(slot);
    const take = (count: number) => {
      const slots = this.#scored.subarray(0, count);
      try {
        const eligible = groupsHeld ? slots.filter((slot) => groupsHeld[slot] === required.length) : slots;
        return bestAccepted({ slots: eligible, scores: this.#scores, keyAt }, limit, (slot) =>
          accepts(keyAt(slot)),
        );
      } finally {
        this.#scores.fill(0);
      }
    };
    const byTerms = take(this.#scoreTerms(terms));
    if (!vector) return byTerms;
    const byVector = take(this.vectors.score(this.vectors.scan(vector), this.#scores, this.#scored));
    return [...new Set([...byTerms, ...byVector])];
  }

  compactIfWasteful(): void {
    const { live, count } = this.slots;
    const waste = Math.max(1 - live / count, this.vectors.wastedShare);
    if (count > MOST_WASTE.slots && waste > MOST_WASTE.share) this.#compact();
  }

  /** What a snapshot holds. Nothing of a removed entry is in it. */
  toParts(): (string | ArrayBufferView)[] {
    const segment = this.#compact();
    return [...this.slots.parts, ...segment.parts, ...this.vectors.parts];
  }

  load(parts: Buffer[]): void {
    const bytes = (i: number) => parts[i] as Buffer;
    // Copies, so that the file's buffer can be freed.
    const numbers = (i: number) =>
      new Uint32Array(bytes(i).buffer, bytes(i).byteOffset, bytes(i).length / 4).slice();
    this.postings = new Postings(new Segment(bytes(4).toString(), numbers(5), numbers(6), numbers(7)));
    this.vectors.load(numbers(8), numbers(9), bytes(10));
    this.slots.load(bytes(0).toString(), bytes(1).toString(), numbers(2), bytes(3));
  }

  #compact(): Segment {
    const moves = this.slots.compact();
    this.vectors.compact(this.slots.count, moves);
    return this.postings.merge(moves);
  }

  /** BM25. Returns how many slots it scored. */
  #scoreTerms(terms: CandidateQuery["terms"]): number {
    const [scores, scored, { lengths, averageLength }] = [this.#scores, this.#scored, this.slots];
    const [base, perTerm] = [K1 * (1 - B), (K1 * B) / (averageLength || 1)];
    let found = 0;
    for (const { term, weight } of terms) {
      for (const list of weight > 0 ? this.postings.lists(term) : []) {
        for (let i = 0; i < list.length; i++) {
          const slot = (list[i] as number) >>> COUNT_BITS;
          const count = (list[i] as number) & MOST_COUNTED;
          const length = lengths[slot] as number;
          if (length === 0) continue;
          if (scores[slot] === 0) scored[found++] = slot;
          scores[slot] = (scores[slot] as number) + (weight * count) / (count + base + perTerm * length);
        }
      }
    }
    return found;
  }

  /** By slot, a count that equals `groups.length` if the entry has a term of every group. */
  #groupsHeld(groups: string[][]): Uint16Array {
    const held = new Uint16Array(this.slots.count);
    for (const [done, group] of groups.entries()) {
      for (const list of group.flatMap((term) => this.postings.lists(term))) {
        for (let i = 0; i < list.length; i++) {
          const slot = (list[i] as number) >>> COUNT_BITS;
          if (held[slot] === done) held[slot] = done + 1;
        }
      }
    }
    return held;
  }
}

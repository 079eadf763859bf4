import type { Vector } from "../backend.ts";
import { createScanner, type Scanner } from "./scan.ts";
import { withRoom } from "./slots.ts";

const PAGE_BYTES = 65_536;

/**
 * Every vector, in the memory of a WebAssembly SIMD scan: the query, the rows, then the last scan's
 * cosines. An entry's rows are neighbours. The scan is exact, so it holds for any model.
 */
export class VectorTable {
  #scanner: Scanner | undefined;
  #width = 0;
  #rows = 0;
  #liveRows = 0;
  /** By slot. */
  #firsts: Uint32Array = new Uint32Array();
  #counts: Uint32Array = new Uint32Array();
  /** The last scan. A write searches twice with one vector, and the second time only the new rows are scanned. */
  #scanned: { query: Vector; cosines: Float32Array } | undefined;

  get wastedShare(): number {
    return 1 - this.#liveRows / this.#rows || 0;
  }

  set(slot: number, vectors: Vector[]): void {
    this.remove(slot);
    this.#width ||= Math.ceil((vectors[0]?.values.length ?? 0) / 32) * 32;
    const { buffer } = this.#reserve(this.#rows + vectors.length).memory;
    const [bytes, view] = [new Int8Array(buffer), new DataView(buffer)];
    this.#firsts = withRoom(this.#firsts, slot + 1);
    this.#counts = withRoom(this.#counts, slot + 1);
    this.#firsts[slot] = this.#rows;
    this.#counts[slot] = vectors.length;
    this.#liveRows += vectors.length;
    for (const { values, scale } of vectors) {
      const at = this.#addressOf(this.#rows++);
      view.setFloat32(at, scale, true);
      bytes.fill(0, at + 4 + values.length, at + 4 + this.#width).set(values, at + 4);
    }
  }

  remove(slot: number): void {
    this.#liveRows -= this.#counts[slot] ?? 0;
    if (slot < this.#counts.length) this.#counts[slot] = 0;
  }

  /** Each row's cosine with the query. */
  scan(query: Vector): Float32Array {
    if (this.#rows === 0) return new Float32Array();
    const { memory, scan } = this.#reserve(this.#rows);
    const known = this.#scanned?.query === query ? this.#scanned.cosines : undefined;
    const [done, out] = [known?.length ?? 0, this.#addressOf(this.#rows)];
    new Int16Array(memory.buffer, 0, this.#width).fill(0).set(query.values);
    scan(this.#addressOf(done), this.#rows - done, this.#width, query.scale, out);
    const kept = withRoom(new Float32Array(this.#scanned?.cosines.buffer ?? new ArrayBuffer(0)), this.#rows);
    kept.set(new Float32Array(memory.buffer, out, this.#rows - done), done);
    this.#scanned = { query, cosines: kept.subarray(0, this.#rows) };
    return this.#scanned.cosines;
  }

  cosinesOf(slot: number, cosines: Float32Array): number[] {
    const first = this.#firsts[slot] ?? 0;
    const own: number[] = [];
    for (let i = 0; i < (this.#counts[slot] ?? 0); i++) own.push(cosines[first + i] as number);
    return own;
  }

  /** Scores each slot that has vectors by the mean of its first and its best; lists them in `slots`, and returns how many. */
  score(cosines: Float32Array, scores: Float32Array, slots: Uint32Array): number {
    const [firsts, counts] = [this.#firsts, this.#counts];
    let found = 0;
    for (let slot = 0; slot < counts.length; slot++) {
      const count = counts[slot] as number;
      if (count === 0) continue;
      const first = firsts[slot] as number;
      let best = cosines[first] as number;
      for (let row = first + 1; row < first + count; row++) best = Math.max(best, cosines[row] as number);
      scores[slot] = ((cosines[first] as number) + best) / 2;
      slots[found++] = slot;
    }
    return found;
  }

  /** Closes the gaps between rows, and follows the slots to their new numbers. */
  compact(slotCount: number, moves?: Int32Array): void {
    const [firsts, counts] = [new Uint32Array(slotCount), new Uint32Array(slotCount)];
    const bytes = new Uint8Array(this.#scanner?.memory.buffer ?? new ArrayBuffer(0));
    const held: number[] = [];
    for (let slot = 0; slot < this.#counts.length; slot++) if (this.#counts[slot]) held.push(slot);
    this.#rows = 0;
    for (const slot of held.sort((a, b) => (this.#firsts[a] as number) - (this.#firsts[b] as number))) {
      const [first, count] = [this.#firsts[slot] as number, this.#counts[slot] as number];
      if (first !== this.#rows)
        bytes.copyWithin(this.#addressOf(this.#rows), this.#addressOf(first), this.#addressOf(first + count));
      firsts[moves?.[slot] ?? slot] = this.#rows;
      counts[moves?.[slot] ?? slot] = count;
      this.#rows += count;
    }
    [this.#firsts, this.#counts, this.#scanned] = [firsts, counts, undefined];
  }

  /** Call `compact` first. */
  get parts(): [Uint32Array, Uint32Array, Uint8Array] {
    const bytes = new Uint8Array(this.#scanner?.memory.buffer ?? new ArrayBuffer(0));
    return [this.#firsts, this.#counts, bytes.subarray(this.#addressOf(0), this.#addressOf(this.#rows))];
  }

  load(firsts: Uint32Array, counts: Uint32Array, rows: Uint8Array): void {
    if (rows.length === 0) return;
    [this.#firsts, this.#counts] = [firsts, counts];
    for (let slot = 0; slot < counts.length; slot++) this.#rows += counts[slot] as number;
    this.#liveRows = this.#rows;
    this.#width = rows.length / this.#rows - 4;
    new Uint8Array(this.#reserve(this.#rows).memory.buffer).set(rows, this.#addressOf(0));
  }

  #addressOf(row: number): number {
    return 2 * this.#width + row * (4 + this.#width);
  }

  #reserve(rows: number): Scanner {
    this.#scanner ??= createScanner();
    const { memory } = this.#scanner;
    const needed = this.#addressOf(rows) + 4 * rows;
    // Pages that are never touched take no memory.
    if (needed > memory.buffer.byteLength)
      memory.grow(Math.ceil((needed * 1.5 - memory.buffer.byteLength) / PAGE_BYTES));
    return this.#scanner;
  }
}

const FIRST_SIZE = 1024;
const MOST_RUNS = 100_000;

/** Remembered runs by their hashes. Indexing spends most of its time here. */
export class RunTable<T extends { text: string }> {
  /** Pairs of a hash and a place in `#runs` plus one, by open addressing. */
  #cells = new Int32Array(2 * FIRST_SIZE);
  #runs: T[] = [];

  find(hash: number, text: string, start: number, end: number): T | undefined {
    const cells = this.#cells;
    for (let at = cellOf(hash, cells); cells[at + 1] !== 0; at = (at + 2) & (cells.length - 1)) {
      if (cells[at] !== hash) continue;
      const run = this.#runs[(cells[at + 1] as number) - 1] as T;
      const known = run.text;
      let same = 0;
      while (
        same < known.length &&
        start + same < end &&
        known.charCodeAt(same) === text.charCodeAt(start + same)
      )
        same++;
      if (same === known.length && start + same === end) return run;
    }
    return undefined;
  }

  add(hash: number, run: T): void {
    if (this.#runs.length >= MOST_RUNS) this.clear();
    const old = this.#cells;
    if (this.#runs.length * 4 >= old.length) {
      this.#cells = new Int32Array(old.length * 4);
      for (let at = 0; at < old.length; at += 2)
        if (old[at + 1]) this.#place(old[at] as number, old[at + 1] as number);
    }
    this.#place(hash, this.#runs.push(run));
  }

  clear(): void {
    this.#cells = new Int32Array(2 * FIRST_SIZE);
    this.#runs = [];
  }

  #place(hash: number, place: number): void {
    const cells = this.#cells;
    let at = cellOf(hash, cells);
    while (cells[at + 1] !== 0) at = (at + 2) & (cells.length - 1);
    cells[at] = hash;
    cells[at + 1] = place;
  }
}

function cellOf(hash: number, cells: Int32Array): number {
  return ((hash ^ (hash >>> 15)) << 1) & (cells.length - 1);
}

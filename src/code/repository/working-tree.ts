import { dirname, join } from "node:path";
import { Queue } from "../../base/async.ts";
import { isOlderThan, stampOf } from "./disk.ts";
import { type Repository, type Snapshot, takeSnapshot } from "./snapshot.ts";

/** A snapshot, and when it was last known to be right. */
export interface Sighting {
  snapshot: Snapshot;
  head: string;
  time: number;
}

/**
 * Takes snapshots of a checkout. In a large one git needs many times longer for that than a search takes, so the
 * last snapshot is used again for whatever rests only on files that have not changed since.
 */
export class WorkingTree {
  readonly #repository: Repository;
  readonly #headStamp: () => string;
  readonly #looks = new Queue();
  #last: Sighting | undefined;

  constructor(repository: Repository, headStamp: () => string) {
    this.#repository = repository;
    this.#headStamp = headStamp;
  }

  /** None once another commit is checked out, or more is fetched. */
  get last(): Sighting | undefined {
    return this.#last?.head === this.#headStamp() ? this.#last : undefined;
  }

  /** Asks git. Those who ask while it is busy share its next answer. */
  look(): Promise<Sighting> {
    const askedAt = Date.now();
    return this.#looks.run(async () => {
      if (this.#last && this.#last.time > askedAt) return this.#last;
      const [head, time] = [this.#headStamp(), Date.now()];
      const last = this.#last?.head === head ? this.#last.snapshot : undefined;
      this.#last = { head, time, snapshot: await takeSnapshot(this.#repository, last) };
      return this.#last;
    });
  }

  /** Makes the next check ask git. */
  forget(): void {
    this.#last = undefined;
  }

  stampOf(path: string): string {
    return stampOf(join(this.#repository.git.root, path));
  }

  /** Whether none of the files was saved or deleted after the sighting. */
  isAsSeen({ snapshot, time }: Sighting, stamps: Iterable<readonly [path: string, stamp: string]>): boolean {
    return [...stamps].every(([path, stamp]) =>
      stamp ? isOlderThan(stamp, time) : !snapshot.tree.has(path) || this.#wasAbsentAt(path, time),
    );
  }

  /** For a file that git has and the disk lacks, as in a sparse checkout. Deleting it would have changed its folder. */
  #wasAbsentAt(path: string, time: number): boolean {
    const folder = dirname(path);
    const stamp = this.stampOf(folder);
    return stamp ? isOlderThan(stamp, time) : folder !== path && this.#wasAbsentAt(folder, time);
  }
}

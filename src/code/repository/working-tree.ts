import { dirname, join } from "node:path";
import { Queue } from "../../base/async.ts";
import { changeTimeOf, isOlderThan, stampOf } from "./disk.ts";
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
  readonly headStamp: () => string;
  readonly #looks = new Queue();
  #last: Sighting | undefined;

  constructor(repository: Repository, headStamp: () => string) {
    this.#repository = repository;
    this.headStamp = headStamp;
  }

  /** None once another commit is checked out, or more is fetched. */
  get last(): Sighting | undefined {
    return this.#last?.head === this.headStamp() ? this.#last : undefined;
  }

  /** Asks git. Those who ask while it is busy share its next answer. */
  look(): Promise<Sighting> {
    const askedAt = Date.now();
    return this.#looks.run(async () => {
      if (this.#last && this.#last.time > askedAt) return this.#last;
      const [head, time] = [this.headStamp(), Date.now()];
      const last = this.#last?.head === head ? this.#last.snapshot : undefined;
      this.#last = { head, time, snapshot: await takeSnapshot(this.#repository, last) };
      return this.#last;
    });
  }

  stampOf(path: string): string {
    return stampOf(join(this.#repository.git.root, path));
  }

  /** Whether none of the files was saved or deleted after the sighting. */
  isAsSeen({ snapshot, time }: Sighting, stamps: Iterable<readonly [path: string, stamp: string]>): boolean {
    return [...stamps].every(
      ([path, stamp]) =>
        (!stamp && !snapshot.tree.has(path)) || isOlderThan(this.changedAt(path, stamp), time),
    );
  }

  /** When a file last changed. Deleting one changes its folder, so an absent file has that one's time. */
  changedAt(path: string, stamp = this.stampOf(path)): number {
    return stamp || dirname(path) === path ? changeTimeOf(stamp) : this.changedAt(dirname(path));
  }
}

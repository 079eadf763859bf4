import type { Note } from "../checker.ts";
import type { Read, Sighting, Snapshot, WorkingTree } from "../repository/index.ts";
import { type Fact, mayDiffer, renewed } from "./facts.ts";
import type { Judged } from "./verdict-on.ts";

/** A fact, with the ids of the notes whose verdicts rest on it. */
interface Watched {
  fact: Fact;
  ids: Set<string>;
  /** For a file: its stamp, and when it last changed. */
  stamp?: string;
  changedAt: number;
}

/** The verdicts that hold in one snapshot. A reverse index from facts to notes drops only those that a change affects. */
export class Verdicts {
  /** Each is given the id of a note whose verdict is dropped, or could not be kept. */
  readonly listeners = new Set<(id: string) => void>();
  readonly #tree: WorkingTree;
  readonly #byId = new Map<string, Judged & { version: string }>();
  readonly #files = new Map<Read, Watched>();
  readonly #others = new Map<Read, Watched>();
  #snapshot: Snapshot | undefined;

  constructor(tree: WorkingTree) {
    this.#tree = tree;
  }

  get size(): number {
    return this.#byId.size;
  }

  get({ id, version }: Note): Judged | undefined {
    const known = this.#byId.get(id);
    return known?.version === version ? known : undefined;
  }

  /** Keeps the verdict, unless one of its files has changed since the sighting. Returns whether none has. */
  keep({ id, version }: Note, judged: Judged, sighting: Sighting): boolean {
    const files = judged.facts.filter(({ kind }) => kind === "file");
    const stamps = new Map(files.map(({ name }) => [name, this.#tree.stampOf(name)]));
    const isAsSeen = this.#tree.isAsSeen(sighting, stamps);
    // A file may become readable without any change that shows.
    if (
      !isAsSeen ||
      sighting.snapshot !== this.#snapshot ||
      judged.verdict?.unchecked?.reason === "unreadable"
    ) {
      this.drop(id);
      return isAsSeen;
    }
    if (this.#byId.has(id)) this.drop(id);
    for (const fact of judged.facts) {
      const [index, stamp] = [this.#indexOf(fact), fact.kind === "file" ? stamps.get(fact.name) : undefined];
      if (index.get(fact.read)?.stamp !== stamp) this.#dropAll(index.get(fact.read));
      const changedAt = () => (stamp === undefined ? 0 : this.#tree.changedAt(fact.name, stamp));
      const watched = index.get(fact.read) ?? { fact, ids: new Set(), stamp, changedAt: changedAt() };
      index.set(fact.read, watched);
      watched.ids.add(id);
    }
    this.#byId.set(id, { ...judged, version });
    return true;
  }

  drop(id: string): void {
    for (const fact of this.#byId.get(id)?.facts ?? []) {
      const ids = this.#indexOf(fact).get(fact.read)?.ids;
      if (ids?.delete(id) && ids.size === 0) this.#indexOf(fact).delete(fact.read);
    }
    this.#byId.delete(id);
    for (const listener of this.listeners) listener(id);
  }

  /** Drops the verdicts whose files have been saved since, without asking git. Returns whether there were any. */
  dropSaved(notes?: Note[]): boolean {
    const { size } = this;
    const reads = notes?.flatMap((note) => this.get(note)?.facts.map(({ read }) => read) ?? []);
    for (const read of reads ? new Set(reads) : this.#files.keys()) {
      const watched = this.#files.get(read);
      if (watched && watched.stamp !== this.#tree.stampOf(watched.fact.name)) this.#dropAll(watched);
    }
    return this.size < size;
  }

  /** Moves on to another snapshot, and drops the verdicts whose facts differ in it. One call at a time. */
  async follow(snapshot: Snapshot): Promise<void> {
    const before = this.#snapshot;
    if (before === snapshot) return;
    this.#snapshot = undefined;
    const all = [...this.#files.values(), ...this.#others.values()].map(({ fact }) => fact);
    // If the last call failed half-way, any fact may differ.
    for (const old of before ? await mayDiffer(all, before, snapshot) : all) {
      const [fact] = (await renewed([old], snapshot)) ?? [];
      const watched = this.#indexOf(old).get(old.read);
      if (fact && watched) watched.fact = fact;
      else this.#dropAll(watched);
    }
    this.#snapshot = snapshot;
  }

  /** When the last of the files that a verdict rests on changed. Without a verdict, that may be now. */
  changedAt(id: string): number {
    const times = this.#byId.get(id)?.facts.map(({ read }) => this.#files.get(read)?.changedAt ?? 0);
    return times?.reduce((a, b) => Math.max(a, b), 0) ?? Date.now();
  }

  #indexOf({ kind }: Fact): Map<Read, Watched> {
    return kind === "file" ? this.#files : this.#others;
  }

  #dropAll(watched: Watched | undefined): void {
    for (const id of watched?.ids ?? []) this.drop(id);
  }
}

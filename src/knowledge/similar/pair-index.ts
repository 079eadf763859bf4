import { join } from "node:path";
import { later, letOthersRun, type Progress, Queue } from "../../base/async.ts";
import { causeOf, ignoring } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Analyser } from "../../search/analysis/analyser.ts";
import type { SearchEngine } from "../../search/engine.ts";
import { isIndexFailure } from "../../search/failures.ts";
import type { OpenIndex } from "../../search/request.ts";
import type { Catalog } from "../catalog/index.ts";
import { duplicateScore, mayBeDuplicate } from "./duplicates.ts";
import { LikenessGraph, type Node } from "./graph.ts";
import { Comparer, type NeighbourQuery, type Scored } from "./likeness.ts";
import { type Profile, type ProfileOf, profileOf } from "./profile.ts";
import { SUBJECT, subjectScore } from "./rules.ts";

export interface PairIndexParts {
  catalog: Catalog;
  search: SearchEngine;
  indexFolder: string;
  /** Whether to compare waiting entries in the background. A single command exits too soon for that. */
  background: boolean;
  /** Called when the background work is done. */
  onIdle(): void;
  log: Log;
}

/** Which of the entries like `entry` a lookup wants. */
export type PartnerTest = (entry: Entry, other: Entry) => boolean;

/** Raise the number whenever two texts would get another likeness. */
const FORMAT = `inkwell pairs 4 ${JSON.stringify(SUBJECT)}`;
/** An entry is compared with this many. If half of them are on its subject, there may be more: it is crowded. */
const CANDIDATES = 16;
const CANDIDATES_IN_CROWD = 4;
/** So few waiting entries are compared before a lookup, and before a server exits. */
const SMALL_BACKLOG = 20;
/** Background work waits for a pause in the writes. By then a changed entry has its vector, and is compared only once. */
const QUIET_MS = 500;
/** How long a call may have to wait for the work on a backlog. */
const SLICE_MS = 4;
const DROP_CACHES_AFTER_MS = 2000;

/** Keeps the likeness graph in step with the catalog, and in `index/pairs.bin`. */
export class PairIndex {
  readonly #parts: PairIndexParts;
  readonly #path: string;
  readonly #jobs = new Queue();
  readonly #changed = new Set<string>();
  /** The crowded nodes that have been searched with a test since the last change, in vain or not. */
  #searched = new WeakMap<PartnerTest, Set<Node>>();
  #graph: LikenessGraph | undefined;
  #comparer: Comparer | undefined;
  #analyser: Analyser | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #pause: NodeJS.Timeout | undefined;
  #isWorking = false;
  #closed = false;

  constructor(parts: PairIndexParts) {
    this.#parts = parts;
    this.#path = join(parts.indexFolder, "pairs.bin");
  }

  get unsaved(): number {
    return this.#graph?.unsaved ?? 0;
  }

  /** A file has changed, or its entry has got vectors. */
  changed(key: string): void {
    if (!this.#graph) return;
    this.#changed.add(key);
    this.#pause?.refresh();
    this.#workInBackground();
  }

  /** For each entry, up to `most` on its subject that pass the test, the closest first. */
  async closest(entries: Entry[], test: PartnerTest, most: number): Promise<Scored[][]> {
    const lookUp = () => entries.map((entry) => this.#known(entry, test, most));
    const known = this.#changed.size === 0 && this.#graph ? lookUp() : [];
    if (entries.every((entry, i) => this.#isAnswer(entry, test, known[i]))) return known;
    await this.#run(async (graph, comparer) => {
      await this.#finishIfSmall(graph, comparer);
      for (const entry of entries) {
        const node = graph.nodes.get(entry.key);
        if (node && this.#lacksEdges(node, graph)) await this.#compare(node, graph, comparer);
        if (node?.isCrowded && !this.#isAnswer(entry, test, this.#known(entry, test, 1)))
          await this.#searchCrowd(node, entry, test, graph, comparer);
      }
      // While the search index is down, the pairs that are known still hold.
    }).catch(ignoring(isIndexFailure));
    return lookUp();
  }

  /** For the entries that `closest` has given. */
  readonly profileOf: ProfileOf = (entry) => profileOf(entry, this.#analyser as Analyser);

  /** False rules out a duplicate, once `finish` has run. */
  mayHaveCopy({ key }: Entry): boolean {
    return this.#graph?.nodes.get(key)?.mayHaveCopy ?? false;
  }

  /** Compares every waiting entry. */
  async finish(progress?: Progress): Promise<void> {
    const total = await this.#run(async ({ waiting }) => waiting.size);
    for (let left = total; left > 0 && !this.#closed; ) {
      left = await this.#run(async (graph, comparer) => {
        const deadline = performance.now() + SLICE_MS;
        for (const node of graph.waiting) {
          await this.#compare(node, graph, comparer);
          if (performance.now() > deadline) break;
        }
        return graph.waiting.size;
      });
      progress?.("Comparing", Math.max(0, total - left), total);
      await letOthersRun();
    }
  }

  compareAgain(entries: Entry[]): Promise<void> {
    return this.#run(async (graph) => {
      for (const node of entries.flatMap(({ key }) => graph.nodes.get(key) ?? [])) graph.wait(node);
    });
  }

  open(): Promise<OpenIndex> {
    return this.#run(async (_, { index }) => index);
  }

  /** Call it under the store's lock, so that it cannot bring back what another process has purged. */
  save(): Promise<void> {
    return this.#run(async (graph) => graph.save(this.#path));
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#pause);
    // Otherwise the next process would do it before its first answer.
    if (this.#isWorking)
      await this.#run((graph, comparer) => this.#finishIfSmall(graph, comparer)).catch(
        ignoring(isIndexFailure),
      );
    clearTimeout(this.#idleTimer);
    return this.#jobs.idle();
  }

  /** The waiting nodes that a lookup needs. A server compares the others, which it has compared before, when idle. */
  #due(graph: LikenessGraph): IteratorObject<Node> {
    return graph.waiting.values().filter(({ text }) => text === 0 || !this.#parts.background);
  }

  #lacksEdges(node: Node, graph: LikenessGraph): boolean {
    return !graph.isFresh(node) && !this.#due(graph).next().done;
  }

  async #finishIfSmall(graph: LikenessGraph, comparer: Comparer): Promise<void> {
    const due = [...this.#due(graph).take(SMALL_BACKLOG + 1)];
    for (const node of due.length > SMALL_BACKLOG ? [] : due) await this.#compare(node, graph, comparer);
  }

  #known(entry: Entry, test: PartnerTest, most: number): Scored[] {
    const node = this.#graph?.nodes.get(entry.key);
    const partners: Scored[] = [];
    for (const [{ key }, score] of (node && this.#graph?.edgesOf(node)) ?? []) {
      const other = this.#parts.catalog.byKey.get(key);
      if (other && test(entry, other) && partners.push({ entry: other, score }) === most) break;
    }
    return partners;
  }

  /** Whether the known partners can be relied on. For a crowded node, none at all is no answer yet. */
  #isAnswer({ key }: Entry, test: PartnerTest, known: Scored[] | undefined): boolean {
    const node = this.#graph?.nodes.get(key);
    if (!known || !node || !this.#graph || this.#lacksEdges(node, this.#graph)) return false;
    return known.length > 0 || !node.isCrowded || Boolean(this.#searched.get(test)?.has(node));
  }

  /** Runs jobs one at a time, each on a graph and a search index that know of every change so far. */
  #run<T>(job: (graph: LikenessGraph, comparer: Comparer) => Promise<T>): Promise<T> {
    const { catalog, search } = this.#parts;
    return this.#jobs.run(() =>
      search.read((index) => {
        this.#analyser = index.planner.analyser;
        const graph = this.#update(index);
        // Only the work on a backlog meets the same entries often enough to repay a large cache.
        if (graph.waiting.size === 0 && this.#comparer?.isLarge) this.#comparer = undefined;
        if (this.#comparer?.index.planner !== index.planner) this.#comparer = new Comparer(catalog, index);
        this.#idleTimer =
          this.#idleTimer?.refresh() ??
          later(DROP_CACHES_AFTER_MS, () => {
            this.#comparer = undefined;
          });
        if (graph.waiting.size > 0) this.#workInBackground();
        return job(graph, this.#comparer);
      }),
    );
  }

  #update(index: OpenIndex): LikenessGraph {
    const { catalog, search } = this.#parts;
    const format = `${FORMAT} ${index.format}`;
    const graph = this.#graph?.format === format ? this.#graph : new LikenessGraph(format);
    const follow = (key: string) => graph.follow(key, catalog.byKey.get(key), search.hasVector(key));
    if (graph !== this.#graph) {
      graph.load(this.#path);
      for (const key of graph.nodes.keys()) follow(key);
      if (graph.nodes.size < catalog.size) for (const key of catalog.byKey.keys()) follow(key);
      this.#graph = graph;
    } else if (this.#changed.size === 0) return graph;
    for (const key of this.#changed) follow(key);
    this.#changed.clear();
    graph.followSize();
    this.#searched = new WeakMap();
    this.#comparer = undefined;
    return graph;
  }

  /** Finds the entries on a node's subject, whether or not they are current, settled or of its project. */
  async #compare(node: Node, graph: LikenessGraph, comparer: Comparer): Promise<void> {
    const { catalog, search } = this.#parts;
    const entry = catalog.byKey.get(node.key);
    if (!entry) return graph.follow(node.key, undefined, false);
    const hadVector = search.hasVector(node.key);
    const seen = new Set([node.key]);
    const fillsHalf = async (accepts: (key: string) => boolean, also?: string[]) => {
      const query = { accepts: (key: string) => !seen.has(key) && accepts(key), limit: CANDIDATES, also };
      const found = await this.#link(node, entry, query, graph, comparer);
      for (const { key } of found) seen.add(key);
      return 2 * found.filter(({ isAlike }) => isAlike).length >= CANDIDATES;
    };
    const isCrowded = await fillsHalf(
      () => true,
      Array.from(graph.edgesOf(node), ([{ key }]) => key),
    );
    // The crowd may hide entries that will not look for this one themselves.
    const isReliant = (key: string) => {
      const other = graph.nodes.get(key);
      return other !== undefined && graph.reliesOnOthers(other);
    };
    if (isCrowded && graph.hasReliantNodes) while (await fillsHalf(isReliant));
    graph.markCompared(node, entry, { hadVector, isCrowded });
  }

  /** Finds more of a crowded node's partners, among the entries that pass the test. */
  async #searchCrowd(node: Node, entry: Entry, test: PartnerTest, graph: LikenessGraph, comparer: Comparer) {
    const accepts = this.#parts.catalog.keyTest((other) => other.key !== entry.key && test(entry, other));
    await this.#link(node, entry, { accepts, limit: CANDIDATES_IN_CROWD }, graph, comparer);
    this.#searched.set(test, (this.#searched.get(test) ?? new Set<Node>()).add(node));
  }

  async #link(node: Node, entry: Entry, query: NeighbourQuery, graph: LikenessGraph, comparer: Comparer) {
    const { analyser } = comparer.index.planner;
    let own: Profile | undefined;
    const isCopy = (other: Entry) => {
      own ??= profileOf(entry, analyser);
      return duplicateScore(own, profileOf(other, analyser)) !== undefined;
    };
    return (await comparer.neighboursOf(entry, query)).map((neighbour) => {
      const score = subjectScore(neighbour);
      const other = graph.nodes.get(neighbour.entry.key);
      const isNews = !node.mayHaveCopy || !other?.mayHaveCopy;
      if (other && isNews && mayBeDuplicate(neighbour) && isCopy(neighbour.entry))
        node.mayHaveCopy = other.mayHaveCopy = true;
      if (other) graph.setEdge(node, other, neighbour.isOfOtherPlace ? 0 : score);
      return { key: neighbour.entry.key, isAlike: score > 0 };
    });
  }

  #workInBackground(): void {
    const { background, onIdle, log } = this.#parts;
    if (!background || this.#isWorking || this.#closed) return;
    this.#isWorking = true;
    this.#pause = later(QUIET_MS, async () => {
      this.#pause = undefined;
      try {
        while (!this.#closed && (this.#changed.size > 0 || this.#graph?.waiting.size)) await this.finish();
        if (!this.#closed) onIdle();
      } catch (error) {
        // The next change or lookup tries again.
        log(isIndexFailure(error) ? "warn" : "error", "Entries could not be compared", causeOf(error));
      }
      this.#isWorking = false;
    });
  }
}

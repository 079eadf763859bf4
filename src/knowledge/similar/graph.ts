import { crc32 } from "node:zlib";
import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import type { Entry } from "../../entry/entry.ts";
import { bodyOf } from "../../search/document.ts";

/** An entry, as it was when the graph last heard of it. */
export interface Node {
  /** Its place in the graph, which no later node takes. */
  number: number;
  key: string;
  version: string;
  /** A checksum of the text that was compared; 0 before that. */
  text: number;
  hadVector: boolean;
  /** So many entries are on its subject that `edges` has only some of them. */
  isCrowded: boolean;
  /** Some entry has had nearly the same text. That one may be gone, or of another project. */
  mayHaveCopy: boolean;
  /** The number and the score of each entry on its subject, by turns and the closest first. Some may be gone. */
  edges: ArrayLike<number>;
}

const FLAGS = { hadVector: 1, isCrowded: 2, mayHaveCopy: 4, isWaiting: 8, isFresh: 16 };
const NO_EDGES: ArrayLike<number> = [];
/** Past this many, an edge that another node has found displaces the weakest. */
const MOST_EDGES = 32;
/** A term's weight depends on the whole store, so all is compared again once that grows or shrinks by this share. */
const OUTDATED_FROM = 0.2;

const checksumOf = (entry: Entry) => crc32(`${entry.title}\n${bodyOf(entry)}`);

/** Which entries are on one subject, and which are still to be compared. It knows only what follows from their texts. */
export class LikenessGraph {
  readonly format: string;
  readonly nodes = new Map<string, Node>();
  /** New or changed, and not compared since. Any other node may lack its edge to one of these. */
  readonly waiting = new Set<Node>();
  /** How many changes the saved graph lacks. */
  unsaved = 0;
  /** Compared since the last node joined `waiting`, and so against all of those too. */
  readonly #fresh = new Set<Node>();
  readonly #numbered: (Node | undefined)[] = [];
  #weighedAtSize = 0;

  constructor(format: string) {
    this.format = format;
  }

  isFresh(node: Node): boolean {
    return this.#fresh.has(node);
  }

  /** Whether the node learns of a waiting one only when that one is compared. */
  reliesOnOthers(node: Node): boolean {
    return !node.isCrowded && !this.waiting.has(node) && !this.#fresh.has(node);
  }

  get hasReliantNodes(): boolean {
    return this.nodes.size > this.waiting.size + this.#fresh.size;
  }

  /** Takes a file's present entry, if it has one. Only another text or a first vector has it compared again. */
  follow(key: string, entry: Entry | undefined, hasVector: boolean): void {
    let node = this.nodes.get(key);
    if (node && node.version !== entry?.version) {
      this.unsaved++;
      if (entry && node.text === checksumOf(entry)) node.version = entry.version;
      else {
        this.#remove(node);
        node = undefined;
      }
    }
    if (entry && !node) this.wait(this.#add(key, entry.version));
    else if (node && hasVector && !node.hadVector) this.wait(node);
  }

  /** Call it after `follow`. */
  followSize(): void {
    if (Math.abs(this.nodes.size - this.#weighedAtSize) <= OUTDATED_FROM * this.#weighedAtSize) return;
    this.#weighedAtSize = this.nodes.size;
    for (const node of this.nodes.values()) this.wait(node);
  }

  wait(node: Node): void {
    if (this.waiting.has(node)) return;
    this.waiting.add(node);
    if (this.#fresh.size > 0) this.#fresh.clear();
  }

  markCompared(node: Node, entry: Entry, state: Pick<Node, "hadVector" | "isCrowded">): void {
    node.text = checksumOf(entry);
    node.hadVector = state.hadVector;
    node.isCrowded = state.isCrowded || node.edges.length >= 2 * MOST_EDGES;
    this.waiting.delete(node);
    if (this.waiting.size > 0) this.#fresh.add(node);
    else this.#fresh.clear();
    this.unsaved++;
  }

  /** The nodes on this one's subject with their scores, the closest first. */
  *edgesOf({ edges }: Node): Generator<[Node, number]> {
    for (let i = 0; i < edges.length; i += 2) {
      const other = this.#numbered[edges[i] as number];
      if (other) yield [other, edges[i + 1] as number];
    }
  }

  /** Sets the edge at both ends. A score of 0 removes it. */
  setEdge(finder: Node, found: Node, score: number): void {
    // Rounded as in the file, so that a restart changes no order.
    this.#setEnd(finder, found, Math.fround(score), Infinity);
    this.#setEnd(found, finder, Math.fround(score), MOST_EDGES);
  }

  /** Does nothing if there is no usable file. */
  load(path: string): void {
    const parts = readCacheFile(path, this.format);
    if (!parts) return;
    const bytes = (i: number) => parts[i] as Buffer;
    const numbers = (i: number) => new Uint32Array(bytes(i).buffer, bytes(i).byteOffset, bytes(i).length / 4);
    const [keys, versions] = [bytes(1).toString().split("\0"), bytes(2).toString().split("\0")];
    const [texts, starts] = [numbers(3), numbers(5)];
    const edges = new Float32Array(bytes(6).buffer, bytes(6).byteOffset, bytes(6).length / 4);
    this.#weighedAtSize = Number(bytes(0).toString());
    numbers(4).forEach((flags, i) => {
      const node = this.#add(keys[i] as string, versions[i] as string);
      node.text = texts[i] as number;
      node.hadVector = (flags & FLAGS.hadVector) > 0;
      node.isCrowded = (flags & FLAGS.isCrowded) > 0;
      node.mayHaveCopy = (flags & FLAGS.mayHaveCopy) > 0;
      if (starts[i] !== starts[i + 1]) node.edges = edges.subarray(starts[i], starts[i + 1]);
      if (flags & FLAGS.isWaiting) this.waiting.add(node);
      if (flags & FLAGS.isFresh) this.#fresh.add(node);
    });
  }

  /** The parts: the store's size; the nodes' keys, versions, checksums and flags; where their edges start; the edges. */
  save(path: string): void {
    const nodes = [...this.nodes.values()];
    const renumbered = new Int32Array(this.#numbered.length).fill(-1);
    for (const [i, { number }] of nodes.entries()) renumbered[number] = i;
    const all = new Float32Array(nodes.reduce((sum, { edges }) => sum + edges.length, 0));
    const starts = [0];
    let end = 0;
    for (const { edges } of nodes) {
      for (let i = 0; i < edges.length; i += 2) {
        const number = renumbered[edges[i] as number] as number;
        if (number < 0) continue;
        all[end++] = number;
        all[end++] = edges[i + 1] as number;
      }
      starts.push(end);
    }
    const flagsOf = (node: Node) =>
      (node.hadVector ? FLAGS.hadVector : 0) |
      (node.isCrowded ? FLAGS.isCrowded : 0) |
      (node.mayHaveCopy ? FLAGS.mayHaveCopy : 0) |
      (this.waiting.has(node) ? FLAGS.isWaiting : 0) |
      (this.#fresh.has(node) ? FLAGS.isFresh : 0);
    writeCacheFile(path, this.format, [
      String(this.#weighedAtSize),
      nodes.map(({ key }) => key).join("\0"),
      nodes.map(({ version }) => version).join("\0"),
      new Uint32Array(nodes.map(({ text }) => text)),
      new Uint32Array(nodes.map(flagsOf)),
      new Uint32Array(starts),
      all.subarray(0, end),
    ]);
    this.unsaved = 0;
  }

  #setEnd(node: Node, other: Node, score: number, most: number): void {
    const old = node.edges;
    if (score === 0 && old.length === 0) return;
    const edges: number[] = [];
    let isPlaced = score === 0;
    for (let i = 0; i < old.length; i += 2) {
      const [next, nextScore] = [this.#numbered[old[i] as number], old[i + 1] as number];
      if (!next || next === other) continue;
      if (!isPlaced && (score > nextScore || (score === nextScore && other.key < next.key))) {
        edges.push(other.number, score);
        isPlaced = true;
      }
      edges.push(next.number, nextScore);
    }
    if (!isPlaced) edges.push(other.number, score);
    if (edges.length > Math.max(2 * most, old.length)) {
      edges.length -= 2;
      node.isCrowded = true;
    }
    node.edges = edges;
  }

  #add(key: string, version: string): Node {
    const number = this.#numbered.length;
    const node = {
      number,
      key,
      version,
      text: 0,
      hadVector: false,
      isCrowded: false,
      mayHaveCopy: false,
      edges: NO_EDGES,
    };
    this.nodes.set(key, node);
    this.#numbered.push(node);
    return node;
  }

  #remove(node: Node): void {
    this.nodes.delete(node.key);
    this.#numbered[node.number] = undefined;
    this.waiting.delete(node);
    this.#fresh.delete(node);
  }
}

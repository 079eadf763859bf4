import { join } from "node:path";
import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import type {
  Candidate,
  CandidateQuery,
  EntryVectors,
  Held,
  IndexedEntry,
  SearchBackend,
  Statistics,
} from "../backend.ts";
import type { Database } from "./components.ts";
import { MemoryIndex } from "./memory-index.ts";

const SNAPSHOT = "search.bin";

/** The default backend: in memory, with a snapshot in `index/`. */
export class OramaBackend implements SearchBackend {
  readonly name = "orama";
  readonly #folder: string;
  #format = "";
  #memory = new MemoryIndex();
  #database: Database | undefined;

  constructor(indexFolder: string) {
    this.#folder = indexFolder;
  }

  async open(format: string): Promise<Map<string, Held>> {
    const { createDatabase } = await import("./components.ts");
    this.#format = `inkwell search 2 ${format}`;
    this.#memory = new MemoryIndex();
    this.#database = createDatabase(this.#memory);
    const parts = readCacheFile(join(this.#folder, SNAPSHOT), this.#format);
    return parts ? this.#memory.load(parts) : new Map();
  }

  async put(entries: IndexedEntry[]): Promise<void> {
    for (const entry of entries) {
      this.#memory.remove(entry.key);
      this.#database?.insert(entry);
    }
    this.#memory.compactIfWasteful();
  }

  async remove(keys: string[]): Promise<void> {
    for (const key of keys) this.#memory.remove(key);
    this.#memory.compactIfWasteful();
  }

  async setVectors(entries: EntryVectors[]): Promise<void> {
    for (const { key, version, vectors, complete } of entries) {
      const slot = this.#memory.slots.find(key, version);
      if (slot < 0) continue;
      this.#memory.vectors.set(slot, vectors);
      this.#memory.slots.setEmbedded(slot, complete);
    }
  }

  async statistics(terms: string[]): Promise<Statistics> {
    const { live, averageLength } = this.#memory.slots;
    return { entries: live, averageLength, frequencies: terms.map((term) => this.#memory.frequency(term)) };
  }

  async termsStartingWith(prefix: string, limit: number): Promise<string[]> {
    return [...this.#memory.postings.termsStartingWith(prefix)]
      .sort()
      .map((term) => ({ term, frequency: this.#memory.frequency(term) }))
      .filter(({ frequency }) => frequency > 0)
      .sort((a, b) => b.frequency - a.frequency)
      .slice(0, limit)
      .map(({ term }) => term);
  }

  async candidates(query: CandidateQuery): Promise<Candidate[]> {
    const { slots, vectors } = this.#memory;
    const keys = this.#database?.search(query) ?? [];
    const cosines = query.vector && vectors.scan(query.vector);
    return keys.map((key) => ({ key, cosines: cosines && vectors.cosinesOf(slots.find(key), cosines) }));
  }

  async save(): Promise<void> {
    writeCacheFile(join(this.#folder, SNAPSHOT), this.#format, this.#memory.toParts());
  }

  async close(): Promise<void> {}
}

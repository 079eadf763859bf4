import { join } from "node:path";
import { type AnyOrama, insert, search } from "@orama/orama";
import { inSlices } from "../../base/async.ts";
import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import { Analyser } from "../analyser.ts";
import type { Candidate, CandidateQuery, Held, SearchBackend, SearchDocument } from "../backend.ts";
import { cosine, type Vector, vectorFromBytes, vectorToBytes } from "../vector.ts";
import { createOrama, type OramaDocument, type Where } from "./components.ts";
import { Postings } from "./postings.ts";

interface Slot extends Held {
  key: string;
  vectors: Vector[];
}

/** The default backend: in memory, with a snapshot in `index/`. */
export class OramaBackend implements SearchBackend {
  readonly name = "orama";
  readonly #path: string;
  readonly #format: string;
  readonly #postings = new Postings();
  readonly #orama: AnyOrama = createOrama(new Analyser(), this.#postings);
  readonly #slotOf = new Map<string, number>();
  #slots: (Slot | null)[] = [];

  constructor(indexFolder: string, modelId: string) {
    this.#path = join(indexFolder, "search.bin");
    this.#format = `inkwell search 1 ${modelId}`;
  }

  async open(): Promise<Map<string, Held>> {
    const [postings, slots, ...vectors] = readCacheFile(this.#path, this.#format) ?? [];
    const held = new Map<string, Held>();
    if (!postings || !slots) return held;
    this.#postings.load(postings.toString());
    let next = 0;
    const saved = JSON.parse(slots.toString()) as ((Held & { key: string; vectors: number }) | null)[];
    this.#slots = saved.map((slot, i) => {
      if (!slot) return null;
      held.set(slot.key, { version: slot.version, embedded: slot.embedded });
      this.#slotOf.set(slot.key, i);
      next += slot.vectors;
      return { ...slot, vectors: vectors.slice(next - slot.vectors, next).map(vectorFromBytes) };
    });
    this.#orama.internalDocumentIDStore.load(this.#orama, { internalIdToId: saved.map((_, i) => String(i)) });
    return held;
  }

  async put(documents: SearchDocument[]): Promise<void> {
    await inSlices(documents, ({ key, version, title, tags, aliases = [], body }) => {
      this.#remove(key);
      const slot = this.#slots.push({ key, version, embedded: false, vectors: [] }) - 1;
      this.#slotOf.set(key, slot);
      const text = [title, title, ...tags, ...aliases, body].join("\n");
      insert(this.#orama, { id: String(slot), text } satisfies OramaDocument);
    });
  }

  async remove(keys: string[]): Promise<void> {
    for (const key of keys) this.#remove(key);
  }

  async setVectors(key: string, vectors: Vector[], complete: boolean): Promise<void> {
    const slot = this.#slots[this.#slotOf.get(key) ?? -1];
    if (slot) Object.assign(slot, { vectors, embedded: complete });
  }

  async candidates({ text, vector, accepts, limit }: CandidateQuery): Promise<Candidate[]> {
    const cosines = this.#slots.map((slot) =>
      vector && slot?.vectors[0] ? similarity(vector, slot.vectors) : undefined,
    );
    const best = (scores: ArrayLike<number | undefined>) =>
      [...this.#slots.keys()]
        .filter((slot) => (scores[slot] ?? 0) > 0 && accepts(this.#slots[slot]?.key ?? ""))
        .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))
        .slice(0, limit);
    const where: Where = { select: (scores) => [...new Set([...best(scores), ...best(cosines)])] };
    const { hits } = await search(this.#orama, {
      term: text || " ",
      where: where as never,
      limit: 2 * limit,
    });
    return hits.map(({ id, score }) => ({
      key: this.#slots[Number(id)]?.key ?? "",
      keyword: score ?? 0,
      cosine: cosines[Number(id)],
    }));
  }

  async save(): Promise<void> {
    const slots = this.#slots.map((slot) => slot && { ...slot, vectors: slot.vectors.length });
    const vectors = this.#slots.flatMap((slot) => slot?.vectors.map(vectorToBytes) ?? []);
    writeCacheFile(this.#path, this.#format, [this.#postings.serialise(), JSON.stringify(slots), ...vectors]);
  }

  async close(): Promise<void> {}

  #remove(key: string): void {
    const slot = this.#slotOf.get(key);
    if (slot === undefined) return;
    this.#postings.remove(slot);
    this.#slots[slot] = null;
    this.#slotOf.delete(key);
  }
}

/** The mean of the whole entry and its best passage. */
function similarity(query: Vector, vectors: Vector[]): number {
  const [whole = 0, ...passages] = vectors.map((vector) => cosine(query, vector));
  return passages.length ? (whole + Math.max(...passages)) / 2 : whole;
}

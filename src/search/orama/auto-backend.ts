import { join } from "node:path";
import { removePath } from "../../base/held-files.ts";
import type {
  CandidateQuery,
  EntryVectors,
  IndexedEntry,
  IndexedVersion,
  SearchBackend,
} from "../backend.ts";
import { PackedBackend } from "../packed/backend.ts";
import type { OramaBackend } from "./backend.ts";
import { ORAMA_SNAPSHOT } from "./limits.ts";

/** The default backend: Orama while the store is small, and `packed` from when it has grown. */
export class AutoBackend implements SearchBackend {
  readonly #folder: string;
  readonly #packed: PackedBackend;
  #orama: OramaBackend | undefined;
  #format: string | undefined;
  /** `packed` has just taken over, and lacks the entries that Orama had. */
  #isMoving = false;

  constructor(indexFolder: string) {
    this.#folder = indexFolder;
    this.#packed = new PackedBackend(indexFolder);
  }

  get name(): string {
    return this.#current.name;
  }

  get #current(): SearchBackend {
    return this.#orama ?? this.#packed;
  }

  async open(format: string): Promise<Map<string, IndexedVersion>> {
    const goesOn = this.#isMoving && format === this.#format;
    [this.#format, this.#isMoving, this.#orama] = [format, false, undefined];
    const packed = goesOn ? this.#packed.versions() : await this.#packed.open(format);
    if (packed.size > 0) return packed;
    const orama = new (await import("./backend.ts")).OramaBackend(this.#folder);
    const indexed = await orama.open(format);
    if (!orama.hasRoomFor([])) return packed;
    this.#orama = orama;
    return indexed;
  }

  /** False after the move, so that the engine opens it again and sends what is missing. */
  async isIntact(): Promise<boolean> {
    return !this.#isMoving;
  }

  put(entries: IndexedEntry[]): Promise<void> {
    if (this.#orama?.hasRoomFor(entries) === false) [this.#orama, this.#isMoving] = [undefined, true];
    return this.#current.put(entries);
  }

  remove(keys: string[]) {
    return this.#current.remove(keys);
  }

  setVectors(entries: EntryVectors[]) {
    return this.#current.setVectors(entries);
  }

  statistics(terms: string[]) {
    return this.#current.statistics(terms);
  }

  termsStartingWith(prefix: string, limit: number) {
    return this.#current.termsStartingWith(prefix, limit);
  }

  candidates(query: CandidateQuery) {
    return this.#current.candidates(query);
  }

  async save(options: { erase: boolean }): Promise<void> {
    await this.#current.save(options);
    if (!this.#orama) removePath(join(this.#folder, ORAMA_SNAPSHOT), { force: true });
  }

  async close(): Promise<void> {}
}

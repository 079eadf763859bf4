import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { namesIn } from "../../base/files.ts";
import { sha256 } from "../../base/hash.ts";
import { isoDay } from "../../base/time.ts";
import { DurableWriter } from "../../store/durable.ts";

/**
 * The sessions that were logged out: an empty file for each, named by its hash, in a folder for the day on which
 * it expires. Files outlast a restart, and replicas share the volume.
 */
export class Logouts {
  readonly #folder: string;
  readonly #writer: DurableWriter;

  constructor(dataPath: string) {
    this.#folder = join(dataPath, "logouts");
    // The store never sweeps temporary files in this folder, so the writer needs no lock.
    this.#writer = new DurableWriter(this.#folder);
  }

  has(token: string, expiry: number): boolean {
    return existsSync(this.#pathOf(token, expiry));
  }

  async add(token: string, expiry: number): Promise<void> {
    await this.#writer.write(this.#pathOf(token, expiry), new Uint8Array(), { isPrivate: true });
    const today = isoDay(Date.now());
    for (const name of namesIn(this.#folder))
      if (/^\d{4}-\d\d-\d\d$/.test(name) && name < today)
        await rm(join(this.#folder, name), { recursive: true, force: true });
  }

  #pathOf(token: string, expiry: number): string {
    return join(this.#folder, isoDay(expiry), sha256(token));
  }
}

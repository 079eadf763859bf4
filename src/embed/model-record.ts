import { join } from "node:path";
import { readCacheFile, writeCacheFile } from "../base/cache-file.ts";
import { attempt, isSystemError } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import type { Measurement } from "./calibration.ts";

const FORMAT = "model record 1";

interface Facts {
  /** The hub's commit that this store's vectors come from. */
  commit?: string;
  /** An endpoint's vector for a fixed text, by which a change of model shows. */
  signature?: number[];
  /** A new value each time that the endpoint's model changes. */
  generation?: string;
  measured?: Measurement & { id: string };
}

/** What a store has learnt about one model. Where it cannot be saved, it lasts as long as the process. */
export class ModelRecord {
  readonly #path: string;
  #unsaved: Facts = {};

  constructor(stateFolder: string, key: string) {
    this.#path = join(stateFolder, "models", sha256(key).slice(0, 16));
  }

  read(): Facts {
    const [saved] = readCacheFile(this.#path, FORMAT) ?? [];
    return { ...(saved && JSON.parse(saved.toString())), ...this.#unsaved };
  }

  update(facts: Facts): void {
    Object.assign(this.#unsaved, facts);
    attempt(() => {
      writeCacheFile(this.#path, FORMAT, [JSON.stringify(this.read())]);
      this.#unsaved = {};
    }, isSystemError);
  }
}

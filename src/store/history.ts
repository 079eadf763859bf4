import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isUuid, uuidFrom } from "../base/hash.ts";
import { type DurableWriter, syncToDisk } from "./durable.ts";
import { appendLine, linesBackwards, withoutLines } from "./json-lines.ts";

/** One line of `history/changes.jsonl`. */
export interface ChangeRecord {
  id: string;
  title: string;
  /** The version that the change made; for a deletion, the one that it removed. */
  version: string;
  /** The version that the change replaced. */
  previous?: string;
  date: string;
  action: string;
  source?: string;
  reason?: string;
  key: string;
}

export interface SavedVersion {
  version: string;
  /** When it was replaced. */
  savedAt: number;
  read(): Buffer;
}

/** The earlier bytes of entries, as `<id>/<time>-<version>.md`, and the log of changes. */
export class History {
  readonly #folder: string;
  readonly #log: string;
  readonly #writer: DurableWriter;

  constructor(folder: string, writer: DurableWriter) {
    this.#folder = folder;
    this.#log = join(folder, "changes.jsonl");
    this.#writer = writer;
  }

  /** Returns how to take the copy back, for a change that then does not happen. */
  async save(id: string, version: string, bytes: Uint8Array, mode?: number): Promise<() => void> {
    const time = new Date().toISOString().replace(/[-:.]/g, "");
    const path = join(this.#folderOf(id), `${time}-${version}.md`);
    await this.#writer.write(path, bytes, { mode });
    return () => rmSync(path, { force: true });
  }

  async record(change: ChangeRecord): Promise<void> {
    appendLine(this.#log, change);
    // Any other change shows in the entry's file; only the log leads to one that is gone.
    if (change.action === "deleted") await syncToDisk(this.#log);
  }

  /** Newest first. */
  *changes(id?: string): Generator<ChangeRecord> {
    for (const change of linesBackwards<ChangeRecord>(this.#log, id && idField(id))) {
      if (isWhole(change) && (!id || change.id === id)) yield change;
    }
  }

  /** Newest first. */
  versions(id: string): SavedVersion[] {
    const folder = this.#folderOf(id);
    const names = existsSync(folder) ? readdirSync(folder).sort().reverse() : [];
    return names.flatMap((name) => {
      const [, day, time, version] = /^(\d{8})T(\d{9})Z-([0-9a-f]{12})\.md$/.exec(name) ?? [];
      if (!version) return [];
      const iso = `${day}${time}`.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3T$4:$5:$6.");
      return { version, savedAt: Date.parse(`${iso}Z`), read: () => readFileSync(join(folder, name)) };
    });
  }

  async erase(id: string): Promise<void> {
    rmSync(this.#folderOf(id), { recursive: true, force: true });
    const rest = withoutLines(this.#log, (line) => line.includes(idField(id)));
    if (rest) await this.#writer.write(this.#log, rest);
  }

  /** An id from a file can be any text, so only a UUID becomes a path. */
  #folderOf(id: string): string {
    return join(this.#folder, isUuid(id) ? id : uuidFrom(`id:${id}`));
  }
}

const isWhole = ({ id, title, version, date, action, key }: ChangeRecord) =>
  [id, title, version, date, action, key].every((field) => typeof field === "string");
const idField = (id: string) => `"id":${JSON.stringify(id)}`;

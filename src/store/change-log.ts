import { statSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../base/json.ts";
import { type DurableWriter, syncToDisk } from "./durable.ts";
import { stampOf } from "./entry-files.ts";
import { appendLine, linesBackwards, withoutLines } from "./json-lines.ts";
import { CHANGES_FILE } from "./layout.ts";
import { Root } from "./root.ts";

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
  /** For a change over HTTP: a hash of the client's machine and name. */
  writer?: string;
  /** For a new entry: a hash that is the same for all that one conversation stores. */
  session?: string;
  reason?: string;
  key: string;
  /** See `VaultName`. A line without it applies to every vault on the data path. */
  vault?: string;
  /** For a file in `.inkwell/`: the checkout's path, and the hash of its repository's key. */
  checkout?: string;
  repository?: string;
}

/** The changes of every vault on a data path. Line order is authoritative; dates are only for display. */
export class ChangeLog {
  readonly #path: string;

  constructor(historyFolder: string) {
    this.#path = join(historyFolder, CHANGES_FILE);
  }

  /** Changes whenever the log does. */
  get stamp(): string {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    return stats ? stampOf(stats) : "";
  }

  async append(change: ChangeRecord): Promise<void> {
    appendLine(this.#path, change);
    // Only a deletion needs an fsync: the log is then the only way to find the entry.
    if (change.action === "deleted") await syncToDisk(this.#path);
  }

  /** Newest first. */
  *read(id?: string): Generator<ChangeRecord> {
    for (const change of linesBackwards<ChangeRecord>(this.#path, id && idField(id))) {
      if (isComplete(change) && (!id || change.id === id)) yield change;
    }
  }

  /** Newest first: the changes to files in any checkout's `.inkwell/`. */
  readInCheckouts(): Iterable<ChangeRecord> {
    return linesBackwards<ChangeRecord>(this.#path, `"key":"${Root.REPOSITORY_KEYS}`).filter(isComplete);
  }

  /** Erases the entry's lines, partly written ones too, except those that `keeps` accepts. */
  async erase(id: string, keeps: (change: ChangeRecord) => boolean, writer: DurableWriter): Promise<void> {
    const rest = withoutLines(this.#path, (line) => {
      if (!line.includes(idField(id))) return false;
      const change = parseJson<ChangeRecord>(line);
      return !change || !keeps(change);
    });
    if (rest) await writer.write(this.#path, rest, { isPrivate: true });
  }
}

const isComplete = ({ id, title, version, date, action, key }: ChangeRecord) =>
  [id, title, version, date, action, key].every((field) => typeof field === "string");
const idField = (id: string) => `"id":${JSON.stringify(id)}`;

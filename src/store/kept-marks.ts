import { join } from "node:path";
import { appendLine, linesBackwards } from "./json-lines.ts";

/** One line of `history/kept.jsonl`. A later line for a batch replaces the earlier, so one without marks undoes it. */
interface Batch {
  batch: string;
  marks?: string[];
}

/** What people have looked at and kept. A mark names a change or a flag by hashes and times, so a purge can leave it. */
export class KeptMarks {
  readonly #path: string;

  constructor(historyFolder: string) {
    this.#path = join(historyFolder, "kept.jsonl");
  }

  marks(): Set<string> {
    const byBatch = Map.groupBy(linesBackwards<Batch>(this.#path), ({ batch }) => batch);
    return new Set([...byBatch.values()].flatMap(([last]) => last?.marks ?? []));
  }

  /** Returns the batch, for `undo`. */
  keep(marks: string[]): string {
    const batch = crypto.randomUUID();
    appendLine(this.#path, { batch, marks });
    return batch;
  }

  /** Returns whether there was such a batch. */
  undo(batch: string): boolean {
    const isKept =
      linesBackwards<Batch>(this.#path).find((line) => line.batch === batch)?.marks !== undefined;
    if (isKept) appendLine(this.#path, { batch });
    return isKept;
  }
}

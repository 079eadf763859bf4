import { existsSync } from "node:fs";
import { join } from "node:path";
import { invalid } from "../base/errors.ts";
import { presenceOfData } from "./data-presence.ts";
import type { Layout } from "./layout.ts";
import { refuseAway } from "./presence.ts";
import { SqliteLedger } from "./sqlite-ledger.ts";

// This marker file says that a folder uses Postgres: two ledgers on one folder would mean two independent
// locks. It holds the store's id, since mount paths can differ, and is outside `state/`, which may be deleted.
export const MARKER = "postgres.json";
export const HOW_TO_LEAVE = `stop every Inkwell process on the folder and delete its ${MARKER}`;

export function refusePostgresFolder({ data }: Layout): void {
  if (!existsSync(join(data, MARKER))) return;
  throw invalid(
    `${data} keeps its lock in Postgres; pass --backend postgres with --database-url, or ${HOW_TO_LEAVE}.`,
  );
}

/** The SQLite ledger, refusing to write once another process has switched the folder to Postgres. */
export class LocalLedger extends SqliteLedger {
  readonly #layout: Layout;

  constructor(layout: Layout) {
    refusePostgresFolder(layout);
    const presence = presenceOfData(layout.data);
    // Timers and watchers use the ledger too, and must not make `state/` on the mount point of a drive that has gone.
    super(layout.state, () => refuseAway(presence));
    this.#layout = layout;
  }

  override withLock<T>(job: () => Promise<T>): Promise<T> {
    return super.withLock(() => {
      refusePostgresFolder(this.#layout);
      return job();
    });
  }
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { InkwellError } from "../base/errors.ts";
import type { Layout } from "./layout.ts";
import { SqliteLedger } from "./sqlite-ledger.ts";

// Two ledgers on one folder would be two locks, so a folder that uses Postgres says so. The file
// names the store, whatever path it is mounted at. It lies outside `state/`, which may be deleted.
export const RECORD = "postgres.json";
export const LEAVE = `stop every Inkwell process on the folder and delete its ${RECORD}`;

export function refusePostgresFolder({ data }: Layout): void {
  if (!existsSync(join(data, RECORD))) return;
  throw new InkwellError(
    "invalid",
    `${data} keeps its lock in Postgres; pass --backend postgres with --database-url, or ${LEAVE}.`,
  );
}

/** The ledger in `state/`, which stops writing if the folder moves to Postgres under it. */
export class LocalLedger extends SqliteLedger {
  readonly #layout: Layout;

  constructor(layout: Layout) {
    refusePostgresFolder(layout);
    super(layout.state);
    this.#layout = layout;
  }

  override withLock<T>(job: () => Promise<T>): Promise<T> {
    return super.withLock(() => {
      refusePostgresFolder(this.#layout);
      return job();
    });
  }
}

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sleep } from "../../base/async.ts";
import { InkwellError, IO_FAILURE, ignoring } from "../../base/errors.ts";
import { removePath } from "../../base/held-files.ts";
import { readState, writeState } from "../../base/state-file.ts";
import { FileLock } from "../../store/file-lock.ts";
import { layoutOf } from "../../store/layout.ts";

/** Holds the `Launch`, as JSON, in the environment of a server that `start` launched. */
export const LAUNCH_VARIABLE = "INKWELL_BACKGROUND_LAUNCH";

/** How a server was started, so that `restart` can do the same. */
export interface Launch {
  /** The settings as environment variables, except secrets. */
  variables: Record<string, string>;
  /** Only the names of the secret ones. */
  secrets: string[];
  /** Its working folder, which decides whose `.inkwell/` it serves. Earlier releases did not record it. */
  folder?: string;
}

export interface ServerRecord extends Launch {
  pid: number;
  url: string;
  dashboard_url?: string;
  started: string;
  has_automatic_key?: boolean;
}

const POLL_MS = 100;

/**
 * The background server of one data folder. It counts as running while it holds a lock, and polls for a stop
 * file. The recorded pid is only displayed, never signalled, because another process may have reused it.
 */
export class BackgroundServer {
  readonly logPath: string;
  readonly #recordPath: string;
  readonly #stopPath: string;
  readonly #lockPath: string;
  readonly #lock: FileLock;

  constructor(dataPath: string) {
    const pathOf = (extension: string) => join(layoutOf(dataPath).state, `server.${extension}`);
    this.logPath = pathOf("log");
    this.#recordPath = pathOf("json");
    this.#stopPath = pathOf("stop");
    this.#lockPath = pathOf("lock");
    this.#lock = new FileLock(this.#lockPath);
  }

  /** The record of the running server, or else of the last one. */
  get record(): ServerRecord | undefined {
    const record = readState<ServerRecord>(this.#recordPath);
    return record.url && record.variables && Array.isArray(record.secrets)
      ? (record as ServerRecord)
      : undefined;
  }

  async isRunning(): Promise<boolean> {
    return existsSync(this.#lockPath) && !(await this.#acquire((release) => release()));
  }

  askToStop(): void {
    writeFileSync(this.#stopPath, "");
  }

  /** Called by the server itself: holds the lock until the process exits, and resolves when asked to stop. */
  async register(record: ServerRecord): Promise<void> {
    const announce = () => {
      removePath(this.#stopPath, { force: true });
      writeState(this.#recordPath, record);
    };
    if (!(await this.#acquire(announce)))
      throw new InkwellError("duplicate", "Another server started at the same moment; see inkwell status.");
    return new Promise((resolve) => {
      setInterval(() => {
        if (existsSync(this.#stopPath)) resolve();
        // state/ was deleted, so recreate the lock; on failure the next poll retries.
        else if (!this.#lock.isIntact) this.#acquire(announce).catch(ignoring(IO_FAILURE));
      }, POLL_MS).unref();
    });
  }

  /** Retries, because a concurrent `isRunning` holds the lock for an instant. */
  async #acquire(then: (release: () => void) => void): Promise<boolean> {
    for (let tries = 0; tries < 5; tries++, await sleep(5)) {
      const release = this.#lock.tryAcquire();
      if (!release) continue;
      then(release);
      return true;
    }
    return false;
  }
}

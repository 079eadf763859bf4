import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sleep } from "../../base/async.ts";
import { InkwellError } from "../../base/errors.ts";
import { readState, writeState } from "../../base/state-file.ts";
import { FileLock } from "../../store/file-lock.ts";
import { layoutOf } from "../../store/layout.ts";

/** Set for the server that `start` launches, to its `Launch` as JSON. */
export const LAUNCH_VARIABLE = "INKWELL_BACKGROUND_LAUNCH";

/** How a server was started, so that `restart` can do the same. */
export interface Launch {
  /** Settings by variable, but for those that hold a secret. */
  variables: Record<string, string>;
  /** The names alone of those that do. */
  secrets: string[];
}

export interface ServerRecord extends Launch {
  pid: number;
  url: string;
  dashboard_url?: string;
  started: string;
}

const POLL_MS = 100;

/**
 * The background server of one folder. It is running if it holds its lock, and it is stopped by a
 * file that it looks for: the recorded pid is only ever shown, so no signal can hit another process.
 */
export class Presence {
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

  /** Of the server that runs, or else of the last one. */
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

  /** For the server itself: holds the lock until the process ends, and resolves when asked to stop. */
  async attend(record: ServerRecord): Promise<void> {
    const announce = () => {
      rmSync(this.#stopPath, { force: true });
      writeState(this.#recordPath, record);
    };
    if (!(await this.#acquire(announce)))
      throw new InkwellError("duplicate", "Another server started at the same moment; see inkwell status.");
    return new Promise((resolve) => {
      setInterval(() => {
        if (existsSync(this.#stopPath)) resolve();
        // Someone has deleted state/. If it cannot be made again now, it may be next time.
        else if (!this.#lock.isIntact) this.#acquire(announce).catch(() => {});
      }, POLL_MS).unref();
    });
  }

  /** It tries a few times, because whoever asks `isRunning` holds the lock for an instant. */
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

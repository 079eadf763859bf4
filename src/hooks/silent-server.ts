import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, InkwellError, isSystemError } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";
import { serverAddress } from "../remote/address.ts";
import { userCacheFolder } from "../runtime/assets.ts";
import { DEADLINE_MS } from "./events.ts";

const FIRST_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 600_000;

/**
 * Keeps hooks from waiting again and again for a `--url` server that does not answer. A file holds how many
 * times in a row that happened, and the pause runs from when it was written.
 */
export class SilentServer {
  readonly #url: string;
  readonly #path: string;

  constructor(url: string) {
    this.#url = serverAddress(url);
    this.#path = join(userCacheFolder(), "silent-servers", shortHash(this.#url));
  }

  throwIfPaused(): void {
    const { times, at } = this.#last();
    const passed = Math.abs(Date.now() - at);
    if (times && passed < pauseAfter(times)) throw this.#error(pauseAfter(times) - passed);
  }

  /** Starts a pause, and returns the error to report. */
  pause(): InkwellError {
    const times = this.#last().times + 1;
    const pauseMs = attempt(() => {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      writeFileSync(this.#path, String(times));
      return pauseAfter(times);
    }, isSystemError);
    return this.#error(pauseMs ?? 0);
  }

  forget(): void {
    if (this.#last().times) rmSync(this.#path, { force: true });
  }

  #last(): { times: number; at: number } {
    const read = () => ({
      times: Number(readFileSync(this.#path, "utf8")) || 0,
      at: statSync(this.#path).mtimeMs,
    });
    return attempt(read, isSystemError) ?? { times: 0, at: 0 };
  }

  #error(pauseMs: number): InkwellError {
    const pause = pauseMs ? `, so hooks do without it for the next ${Math.ceil(pauseMs / 1000)} s` : "";
    return new InkwellError(
      "io",
      `The server at ${this.#url} did not answer within ${DEADLINE_MS / 1000} s${pause}; check --url, and that the server is running.`,
    );
  }
}

const pauseAfter = (times: number) => Math.min(FIRST_PAUSE_MS * 2 ** (times - 1), LONGEST_PAUSE_MS);

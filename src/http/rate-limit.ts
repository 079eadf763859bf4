import { InkwellError } from "../base/errors.ts";

const WINDOW_MS = 60_000;

/** Allows each name so many events in any minute. A limit of 0 allows all. */
export class RateLimit {
  readonly limit: number;
  /** The times of each name's events, oldest first; the name with the oldest last event comes first. */
  readonly #times = new Map<string, number[]>();

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Seconds until the name may go again; 0 if it may now. */
  wait(name: string, now = performance.now()): number {
    const times = this.#times.get(name) ?? [];
    while ((times[0] ?? now) <= now - WINDOW_MS) times.shift();
    const isFull = this.limit > 0 && times.length >= this.limit;
    return isFull ? Math.ceil(((times[0] ?? now) + WINDOW_MS - now) / 1000) : 0;
  }

  /** Counts an event if there is room for it, and returns what `wait` did. */
  take(name: string, now = performance.now()): number {
    const seconds = this.wait(name, now);
    if (seconds > 0 || this.limit === 0) return seconds;
    const times = this.#times.get(name) ?? [];
    times.push(now);
    this.#times.delete(name);
    this.#times.set(name, times);
    for (const [other, events] of this.#times) {
      if ((events.at(-1) ?? -Infinity) > now - WINDOW_MS) break;
      this.#times.delete(other);
    }
    return 0;
  }
}

export function rateLimited(what: string, flag: string, seconds: number): InkwellError {
  return new InkwellError(
    "rate_limited",
    `The limit of ${what} a minute is reached; try again in ${seconds} s, or raise the server's ${flag}.`,
    { retry_after: seconds },
  );
}

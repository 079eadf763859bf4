import { later, type Progress, Queue, sleep } from "../base/async.ts";
import { causeOf } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import type { Backlog } from "./backlog.ts";
import type { CachedEmbedder } from "./cached-embedder.ts";
import { isIndexFailure } from "./failures.ts";

export interface SchedulerParts {
  backlog: Backlog;
  model: CachedEmbedder;
  /** Opens the index again, for another model. */
  reopen(): Promise<void>;
  /** Takes the lease on embedding the backlog, which one process holds at a time. */
  lease(): Promise<(() => Promise<void>) | undefined>;
  /** Whether to embed the backlog in the background. A single command exits too soon for that. */
  background: boolean;
  log?: Log;
}

/** A backlog this small is worked off before a search, so that what was just written is found by meaning. */
const SMALL_BACKLOG_CHARACTERS = 12_000;
const POLL_MS = 2000;
const SERVER_PATIENCE_MS = 3000;

/** Decides when the backlog is embedded: before a search if it is small, in the background, or on request. */
export class EmbeddingScheduler {
  readonly #parts: SchedulerParts;
  readonly #lookups = new Queue();
  #finishing: Promise<void> | undefined;
  #working = false;
  #closed = false;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
  }

  takeCached(): Promise<void> {
    return this.#lookups.run(() => (this.#closed ? undefined : this.#parts.backlog.takeCached()));
  }

  async finishIfSmall(): Promise<void> {
    const { backlog } = this.#parts;
    if (backlog.size === 0) return;
    await this.takeCached();
    const finish = async () => {
      while (backlog.isWithin(SMALL_BACKLOG_CHARACTERS) && (await this.#step({ urgent: true })));
    };
    // One pass serves every caller: otherwise each would embed the same entries again.
    this.#finishing ??= finish().finally(() => {
      this.#finishing = undefined;
    });
    await this.#finishing;
  }

  /** Embeds the whole backlog on every core. A server waits a few seconds for its background work, which then goes on. */
  async finishAll(progress?: Progress): Promise<void> {
    const { backlog, model, background } = this.#parts;
    const [total, deadline] = [backlog.size, performance.now() + SERVER_PATIENCE_MS];
    const report = () => progress?.("Embedding", total - backlog.size, total);
    if (background)
      while (backlog.size > 0 && !model.failure && performance.now() < deadline) await sleep(20).then(report);
    else while (await this.#step({ urgent: false, allCores: true })) report();
  }

  workInBackground(delay = 0): void {
    const { backlog, background } = this.#parts;
    if (!background || this.#working || this.#closed || backlog.size === 0) return;
    this.#working = true;
    later(delay, async () => {
      // After a failure of the backend or the ledger, too, the next round tries again.
      const lookupMs = await this.#round(delay > 0).catch((error) => {
        if (!isIndexFailure(error)) this.#parts.log?.("error", "Embedding failed", causeOf(error));
        return 0;
      });
      this.#working = false;
      this.workInBackground(Math.max(POLL_MS, 20 * lookupMs));
    });
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#lookups.idle();
  }

  /** Embeds the backlog, unless another process is at it. Returns how long it took to look in the cache. */
  async #round(isRepeat: boolean): Promise<number> {
    const { backlog, lease } = this.#parts;
    const start = performance.now();
    if (isRepeat) backlog.recheck();
    await this.takeCached();
    const lookupMs = performance.now() - start;
    const release = backlog.size > 0 && !this.#closed ? await lease() : undefined;
    try {
      if (release) while (await this.#step({ urgent: false }));
    } finally {
      await release?.();
    }
    return lookupMs;
  }

  async #step(options: { urgent: boolean; allCores?: boolean }): Promise<boolean> {
    const { backlog, model, reopen } = this.#parts;
    if (this.#closed) return false;
    if (await backlog.step(options)) return true;
    if (!model.hasNewModel) return false;
    await reopen();
    return true;
  }
}

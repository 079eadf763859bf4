import { later } from "../base/async.ts";
import { causeOf } from "../base/errors.ts";
import type { Log } from "../base/log.ts";

interface PoolOptions<S> {
  open(name: string): Promise<S>;
  idleMs: number;
  /** Above this many, the least recently used idle stores are closed at once. */
  most: number;
  /** Whether a store stays open however long it is idle. */
  isKept?(name: string): boolean;
  log: Log;
}

interface Slot<S> {
  store: Promise<S>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** Opens stores on demand and closes them when idle, so that only those in use take memory. */
export class StorePool<S extends { close(): Promise<void> }> {
  readonly #options: PoolOptions<S>;
  /** Least recently used first. */
  readonly #slots = new Map<string, Slot<S>>();
  readonly #closing = new Map<string, Promise<void>>();

  constructor(options: PoolOptions<S>) {
    this.#options = options;
  }

  get size(): number {
    return this.#slots.size;
  }

  /** Takes over a store that is open already. */
  add(name: string, store: S): void {
    const slot = { store: Promise.resolve(store), users: 0 };
    this.#slots.set(name, slot);
    this.#evictWhenIdle(name, slot);
  }

  async use<T>(name: string, job: (store: S) => Promise<T>): Promise<T> {
    const slot = this.#slots.get(name) ?? this.#open(name);
    this.#slots.delete(name);
    this.#slots.set(name, slot);
    clearTimeout(slot.timer);
    slot.users++;
    try {
      return await job(await slot.store);
    } finally {
      if (--slot.users === 0) this.#evictWhenIdle(name, slot);
      this.#trim();
    }
  }

  async close(): Promise<void> {
    for (const [name, slot] of this.#slots) this.#evict(name, slot);
    await Promise.all(this.#closing.values());
  }

  /** Waits for an earlier instance to finish closing. A failure is not cached. */
  #open(name: string): Slot<S> {
    const store = Promise.resolve(this.#closing.get(name)).then(() => this.#options.open(name));
    store.catch(() => this.#slots.delete(name));
    return { store, users: 0 };
  }

  #evictWhenIdle(name: string, slot: Slot<S>): void {
    const { idleMs, isKept } = this.#options;
    slot.timer = later(idleMs, () =>
      isKept?.(name) ? this.#evictWhenIdle(name, slot) : this.#evict(name, slot),
    );
  }

  #trim(): void {
    for (const [name, slot] of this.#slots) {
      if (this.#slots.size <= this.#options.most) return;
      if (slot.users === 0 && !this.#options.isKept?.(name)) this.#evict(name, slot);
    }
  }

  #evict(name: string, slot: Slot<S>): void {
    if (this.#slots.get(name) !== slot) return;
    clearTimeout(slot.timer);
    this.#slots.delete(name);
    const closing = slot.store
      .then((store) => store.close())
      .catch((error) => this.#options.log("warn", "A store did not close", { name, ...causeOf(error) }))
      .finally(() => this.#closing.get(name) === closing && this.#closing.delete(name));
    this.#closing.set(name, closing);
  }
}

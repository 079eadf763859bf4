/** Runs jobs one after another, in the order they were given. */
export class Queue {
  #tail: Promise<unknown> = Promise.resolve();

  run<T>(job: () => T | Promise<T>): Promise<T> {
    const result = this.#tail.then(job);
    this.#tail = Promise.allSettled([result]);
    return result;
  }

  /** Resolves once every job given so far has ended. */
  async idle(): Promise<void> {
    await this.#tail;
  }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Calls `probe` until it returns something, with a random pause of up to `pauseMs`. Undefined after `timeoutMs`. */
export async function poll<T>(
  timeoutMs: number,
  pauseMs: number,
  probe: () => T | Promise<T>,
): Promise<T | undefined> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; ) {
    const found = await probe();
    if (found) return found;
    await sleep(pauseMs * (0.2 + 0.8 * Math.random()));
  }
  return undefined;
}

/** Like `Promise.all`, but it rejects only once nothing is running, so that the caller can clean up. */
export async function allFinished<T extends readonly unknown[] | []>(work: T) {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** For `await using`, which closes the resource at the end of the block. */
export function closing<T extends { close(): unknown }>(resource: T): T & AsyncDisposable {
  return Object.assign(resource, { [Symbol.asyncDispose]: async () => void (await resource.close()) });
}

/** Resolves when `work` does, or after `ms`. The work goes on either way. */
export function waitAtMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}

/** A timer that does not keep the process alive. */
export function later(ms: number, job: () => unknown): NodeJS.Timeout {
  return setTimeout(job, ms).unref();
}

/** Pauses long work, so that waiting calls are served. */
export function letOthersRun(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

const SLICE_MS = 15;

/** Runs a long loop in time slices, yielding between them so that other calls (the MCP handshake) are served. */
export async function inSlices<T>(items: Iterable<T>, step: (item: T) => void): Promise<void> {
  let deadline = performance.now() + SLICE_MS;
  let done = 0;
  for (const item of items) {
    step(item);
    if (++done % 16 === 0 && performance.now() > deadline) {
      await letOthersRun();
      deadline = performance.now() + SLICE_MS;
    }
  }
}

export type Progress = (task: string, done: number, total: number) => void;

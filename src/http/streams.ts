const CHECK_EVERY_MS = 1000;
/** Proxies and runtimes drop a stream that stays silent; some after 10 s. */
const KEEP_ALIVE_MS = 5000;
const MOST_UNREAD_BYTES = 16 * 1024 * 1024;

export class EventStream {
  readonly response: Response;
  readonly closed: Promise<void>;
  readonly #isAllowed: () => Promise<boolean>;
  readonly #onFailure: (error: unknown) => void;
  readonly #markClosed: () => void;
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #unsent = "";
  #lastSent = performance.now();
  #flushed: Promise<void> = Promise.resolve();

  constructor(isAllowed: () => Promise<boolean>, onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.closed = promise;
    this.#markClosed = resolve;
    this.#isAllowed = isAllowed;
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#controller = controller;
        },
        cancel: () => this.#release(),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: 1 }),
    );
    // The second header stops nginx from buffering events.
    const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
    this.response = new Response(body, { headers });
  }

  get isOpen(): boolean {
    return this.#controller !== undefined;
  }

  /** `data` must be a single line. */
  send(event: string, data: string): void {
    this.write(`event: ${event}\ndata: ${data}\n\n`);
  }

  /** `text` must consist of whole events. */
  write(text: string): void {
    if (!this.#unsent) void this.#queueFlush();
    this.#unsent += text;
  }

  /** Closes the stream if its key is no longer valid, and otherwise sends a keep-alive when due. */
  check(): Promise<void> {
    if (performance.now() - this.#lastSent > KEEP_ALIVE_MS - CHECK_EVERY_MS)
      this.#unsent += ": keep-alive\n\n";
    return this.#queueFlush();
  }

  /** Flushes, then closes. */
  async end(): Promise<void> {
    await this.#flushed;
    this.#close();
  }

  #queueFlush(): Promise<void> {
    this.#flushed = this.#flushed
      .then(() => this.#flush())
      .catch((error) => {
        this.#onFailure(error);
        this.#close();
      });
    return this.#flushed;
  }

  // The key is checked before each write, so nothing that happens after a revocation gets out.
  async #flush(): Promise<void> {
    const isStuck = (this.#controller?.desiredSize ?? 0) < -MOST_UNREAD_BYTES;
    if (!this.#controller || isStuck || !(await this.#isAllowed())) return this.#close();
    if (!this.#unsent) return;
    this.#controller?.enqueue(Buffer.from(this.#unsent));
    this.#unsent = "";
    this.#lastSent = performance.now();
  }

  #close(): void {
    this.#controller?.close();
    this.#release();
  }

  #release(): void {
    this.#controller = undefined;
    this.#markClosed();
  }
}

export class Streams {
  readonly #open = new Set<EventStream>();
  readonly #timer = setInterval(() => this.check(), CHECK_EVERY_MS).unref();

  get size(): number {
    return this.#open.size;
  }

  add(stream: EventStream): void {
    this.#open.add(stream);
    void stream.closed.then(() => this.#open.delete(stream));
  }

  async check(): Promise<void> {
    await Promise.all([...this.#open].map((stream) => stream.check()));
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([...this.#open].map((stream) => stream.end()));
  }
}

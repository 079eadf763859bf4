import type { Context } from "hono";
import { causeOf, InkwellError, invalid, toFailure } from "../base/errors.ts";
import { InFlight } from "../base/in-flight.ts";
import { type Log, stderrLog } from "../base/log.ts";
import { findOperation } from "../operations/index.ts";
import { localService, type Service } from "../operations/service.ts";
import type { Settings } from "../settings/settings.ts";
import type { Stores } from "../wiring/teams.ts";
import { Authenticator } from "./auth/authenticator.ts";
import type { Access, Keys } from "./auth/keys.ts";
import type { Owner } from "./auth/owner.ts";
import type { Env } from "./env.ts";
import { Histogram } from "./metrics.ts";
import { Tokens } from "./oauth/tokens.ts";
import { RateLimit, rateLimited } from "./rate-limit.ts";
import { EventStream, Streams } from "./streams.ts";

// Per log message, so that a client in a retry loop cannot fill the disk.
const LINES_A_MINUTE = 60;

export class ServerState {
  readonly settings: Settings;
  readonly stores: Stores;
  readonly keys: Keys;
  /** Set if the server has the automatic key. */
  readonly owner: Owner | undefined;
  readonly tokens: Tokens;
  readonly auth: Authenticator;
  readonly streams = new Streams();
  readonly requests = new Histogram("inkwell_http_request_seconds", "Time until a response starts.");
  readonly calls = new Histogram("inkwell_operation_seconds", "Time of an operation, over MCP or REST.");
  readonly #writes: RateLimit;
  readonly #lines = new RateLimit(LINES_A_MINUTE);
  readonly #inFlight = new InFlight();

  constructor(settings: Settings, stores: Stores, keys: Keys, owner?: Owner) {
    this.settings = settings;
    this.stores = stores;
    this.keys = keys;
    this.owner = owner;
    this.tokens = new Tokens(this.keys, settings);
    this.auth = new Authenticator(this.keys, this.tokens, settings, owner);
    this.#writes = new RateLimit(settings.writeLimit);
  }

  /** The operations, limited to this key's rights. Each call reacquires the store: MCP calls outlive their request. */
  serviceFor(access: Access): Service {
    const options = { beforeWrite: (args: Record<string, unknown>) => this.#admitWrite(access, args) };
    const borrow = <T>(job: (service: Service) => Promise<T>) =>
      this.#inFlight.track(this.stores.use(access.folder, (store) => job(localService(store, options))));
    return {
      tools: () => borrow((service) => service.tools()),
      call: (name, args, caller) =>
        this.#measure(access, name, () => borrow((service) => service.call(name, args, caller))),
      close: async () => {},
    };
  }

  /** Opens a stream that closes when the request's key, token or session becomes invalid. */
  openStream(c: Context<Env>): EventStream {
    const stream = new EventStream(this.auth.revalidatorOf(c), (error) => this.logFailure(c, error));
    this.streams.add(stream);
    // Hono answers HEAD by dropping the body, so nothing else would close the stream.
    if (c.req.raw.method === "HEAD") void stream.end();
    return stream;
  }

  /** Use it for messages that a client can trigger at will. */
  readonly logThrottled: Log = (level, message, fields) => {
    if (this.#lines.take(message) === 0) stderrLog(level, message, fields);
  };

  /** Logs a failure that is the server's, and not the client's. */
  logFailure(c: Context<Env>, error: unknown): void {
    this.logThrottled("error", "A request failed", { route: c.req.routePath, ...causeOf(error) });
  }

  idle(): Promise<void> {
    return this.#inFlight.idle();
  }

  #admitWrite({ role, readOnly, keyHash, isClient }: Access, args: Record<string, unknown>): void {
    if (readOnly && isClient)
      throw new InkwellError(
        "forbidden",
        "This client can only read; connect it again with a full key and the scope write.",
      );
    if (readOnly) throw new InkwellError("forbidden", "This key can only read; use a full key to write.");
    if (args.private && role !== "open")
      throw invalid(
        "Everyone with a key can read this server's entries; leave out private, or store it in a local memory.",
      );
    const seconds = this.#writes.take(keyHash);
    if (seconds > 0) throw rateLimited(`${this.#writes.limit} writes`, "--write-limit", seconds);
  }

  async #measure<T>({ team }: Access, name: string, call: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const operation = findOperation(name)?.name ?? "unknown";
    let outcome = "ok";
    try {
      return await call();
    } catch (thrown) {
      const { code, error } = toFailure(thrown);
      if (code === "io") this.logThrottled("error", "An operation failed", { team, operation, cause: error });
      outcome = code;
      throw thrown;
    } finally {
      this.calls.observe({ team, operation, outcome }, start);
    }
  }
}

import type { Embedder } from "../embed/embedder.ts";
import type { Schema } from "../entry/schema.ts";
import type { Store } from "../operations/operation.ts";
import { localService, type Service } from "../operations/service.ts";
import type { Settings } from "../settings/settings.ts";
import { StorePool } from "../teams/store-pool.ts";
import { checkoutFolderFor } from "./checkout.ts";
import { type OpenOptions, openStore } from "./store.ts";

type Options = OpenOptions & { folder: string };

const IDLE_MS = 10 * 60_000;
const MOST_OPEN = 8;

/**
 * A server's store, opened once for each `.inkwell/` that its callers work beside, and once for folders without one.
 * Every call looks again, so the server follows an agent into a worktree, and notices `inkwell init`.
 */
export class CheckoutStores {
  readonly schema: Schema;
  readonly embedder: Embedder | undefined;
  readonly #settings: Settings;
  readonly #home: string;
  readonly #pool: StorePool<Store>;

  /** `options.folder` is where the server was started. Opening its store at once reports bad settings early. */
  static async open(settings: Settings, options: Options): Promise<CheckoutStores> {
    const name = checkoutFolderFor(settings, options.folder)?.checkout ?? "";
    return new CheckoutStores(settings, options, name, await openStore(settings, options));
  }

  private constructor(settings: Settings, options: Options, firstName: string, first: Store) {
    const { schema, embedder, log } = first.knowledge.options;
    this.schema = schema;
    this.embedder = embedder;
    this.#settings = settings;
    this.#home = options.folder;
    this.#pool = new StorePool({
      idleMs: IDLE_MS,
      most: MOST_OPEN,
      open: (folder) => openStore(settings, { ...options, common: { schema, embedder }, folder }),
      isKept: (checkout) => checkout === this.#checkoutAt(this.#home),
      log,
    });
    this.#pool.add(firstName, first);
  }

  /** Runs `job` on the store of `folder`, by default the server's own. */
  use<T>(folder: string | undefined, job: (store: Store) => Promise<T>): Promise<T> {
    return this.#pool.use(this.#checkoutAt(folder ?? this.#home), job);
  }

  /** Each call goes to the store of its caller's checkout. */
  service(): Service {
    return {
      tools: () => this.use(undefined, (store) => localService(store).tools()),
      call: (name, args, caller) =>
        this.use(caller.project?.checkout, (store) => localService(store).call(name, args, caller)),
      close: () => this.close(),
    };
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #checkoutAt(folder: string): string {
    return checkoutFolderFor(this.#settings, folder)?.checkout ?? "";
  }
}

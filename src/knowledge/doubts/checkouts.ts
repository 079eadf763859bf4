import { join, relative } from "node:path";
import { causeOf } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import type { CheckOptions, CodeChecker } from "../../code/checker.ts";
import type { Checkout } from "../../code/checkout/index.ts";
import { stampOf } from "../../code/repository/index.ts";
import { commonGitFolder, headStampOf, repositoryIdOf } from "../../git/repository.ts";
import { type Caller, checkedProjectOf } from "../projects/index.ts";
import { SparseFolders } from "../roots/index.ts";

/** A server's call waits this long for code checks, which leaves room for the rest of it within 300 ms. */
const SERVER_WAIT_MS = 250;
/** Only a caller that reads one entry closely asks for its commits. */
const COMMITS_WAIT_MS = 3000;

/** The checkouts that one process has checked entries against. */
export class Checkouts {
  readonly sparse = new SparseFolders();
  readonly #isServer: boolean;
  readonly #log: Log;
  readonly #open = new Map<string, Promise<Checkout>>();

  constructor(isServer: boolean, log: Log) {
    this.#isServer = isServer;
    this.#log = log;
  }

  /** None if the caller has no checkout. */
  checkerFor(caller: Caller): CodeChecker | undefined {
    const project = checkedProjectOf(caller);
    const root = project?.checkout;
    if (caller.checker || !root) return caller.checker;
    const checkout = () => this.#checkoutAt(root, repositoryIdOf(project));
    const folder = relative(root, project.folder ?? root).replaceAll("\\", "/");
    // A call waits once, however often it asks.
    let deadline: number | undefined;
    const timed = (options: CheckOptions): CheckOptions => {
      const waitMs =
        caller.checkWaitMs ?? (this.#isServer && !options.isPatient ? SERVER_WAIT_MS : options.waitMs);
      if (waitMs === undefined) return options;
      deadline ??= performance.now() + waitMs;
      return { ...options, waitMs: Math.max(0, deadline - performance.now()) };
    };
    return {
      check: async (notes, options) => (await checkout()).check(notes, timed(options)),
      follow: async (onDropped, options) => (await checkout()).follow(onDropped, timed(options)),
      screen: async (evidence) => (await checkout()).screen(evidence, folder),
      commitsSince: async (notes, { isPatient }) =>
        (await checkout()).commitsSince(notes, {
          waitMs: this.#isServer && !isPatient ? COMMITS_WAIT_MS : undefined,
        }),
      recorder: async () => (await checkout()).recorder(folder),
    };
  }

  async close(): Promise<void> {
    for (const checkout of this.#open.values()) (await checkout).close();
  }

  #checkoutAt(root: string, id: string): Promise<Checkout> {
    const key = `${id} ${root}`;
    // The reply tells of every failure; only a bug is worth a line in the log too.
    const onFailure = (error: unknown) => {
      const cause = causeOf(error);
      if (cause.stack) this.#log("error", "A code check failed", cause);
    };
    const checkout =
      this.#open.get(key) ??
      import("../../code/checkout/index.ts").then(
        ({ Checkout }) => new Checkout({ root, id, headStamp: historyStamp(root) }, onFailure),
      );
    this.#open.set(key, checkout);
    return checkout;
  }
}

/** A stamp that changes with the checked-out commit, and when a shallow or partial clone fetches more of its past. */
function historyStamp(root: string): () => string {
  const gitFolder = commonGitFolder(root) ?? root;
  const fetched = ["shallow", "objects/pack"].map((name) => join(gitFolder, name));
  return () => [headStampOf(root), ...fetched.map(stampOf)].join();
}

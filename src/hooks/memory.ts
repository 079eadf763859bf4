import type { InkwellError } from "../base/errors.ts";
import { type CurrentProject, currentProjectAt } from "../git/repository.ts";
import type { OperationName } from "../operations/index.ts";
import type { ArgumentsFor, ResultFor } from "../operations/service.ts";
import type { Settings } from "../settings/settings.ts";
import { agentFolder } from "../wiring/checkout.ts";
import { DEADLINE_MS } from "./events.ts";
import type { SilentServer } from "./silent-server.ts";
import type { Reader } from "./socket.ts";

/** A hook may make three calls that check code, and must still answer before its deadline. */
const CHECK_WAIT_MS = 800;

/** A hook's read access to the store. It opens on the first call, which most hooks never make. */
export class Memory {
  readonly settings: Settings;
  /** Where the client was started, and where its agent works. */
  readonly start: string;
  readonly folder: string;
  /** The id that the client gave. */
  readonly conversation: string | undefined;
  readonly #delivered: string[] = [];
  readonly #refused: string[] = [];
  #reader: Promise<Reader> | undefined;
  #server: SilentServer | undefined;
  #isWaiting = false;
  #hasAnswered = false;

  constructor(settings: Settings, start: string, now: string, conversation?: string) {
    this.conversation = conversation;
    this.settings = settings;
    this.start = start;
    this.folder = agentFolder(start, now);
  }

  get project(): CurrentProject | undefined {
    return currentProjectAt(this.folder, this.settings.project);
  }

  async call<Name extends OperationName>(
    name: Name,
    args: ArgumentsFor<Name>,
    project = this.project,
  ): Promise<ResultFor<Name>> {
    this.#reader ??= this.#open();
    const reader = await this.#reader;
    const caller = {
      name: "hook",
      project,
      conversation: this.conversation,
      hidesQueries: true,
      staysInProject: true,
      checkWaitMs: CHECK_WAIT_MS,
    };
    this.#isWaiting = true;
    try {
      const result = await reader.call(name, args, caller);
      this.#hasAnswered = true;
      return result;
    } finally {
      this.#isWaiting = false;
    }
  }

  /** Counts these entries as used once the hook has answered. The brief and `recall` count their own. */
  deliver(entries: { id: string }[]): void {
    this.#delivered.push(...entries.map(({ id }) => id));
  }

  countRefusal(rules: { id: string }[]): void {
    this.#refused.push(...rules.map(({ id }) => id));
  }

  /** For the deadline: if a remote server is the cause, hooks pause their calls to it, and this says so. */
  giveUp(): InkwellError | undefined {
    return this.#isWaiting ? this.#server?.pause() : undefined;
  }

  async close(): Promise<void> {
    if (this.#delivered.length) await this.call("delivered", { entry_ids: this.#delivered });
    if (this.#refused.length) await this.call("delivered", { entry_ids: this.#refused, refused: true });
    if (this.#hasAnswered) this.#server?.forget();
    await (await this.#reader)?.close();
  }

  async #open(): Promise<Reader> {
    const { settings } = this;
    if (settings.url) this.#server = new (await import("./silent-server.ts")).SilentServer(settings.url);
    this.#server?.throwIfPaused();
    const running = settings.url
      ? undefined
      : await (await import("./socket.ts")).connectToServer(settings, this.folder);
    return (
      running ??
      (await import("../wiring/service.ts")).openService(settings, {
        longLived: false,
        folder: this.folder,
        timeoutMs: DEADLINE_MS,
      })
    );
  }
}

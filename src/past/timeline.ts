import { later, Queue, waitAtMost } from "../base/async.ts";
import { causeOf, ignoring, isSystemError } from "../base/errors.ts";
import type { Choices } from "./choices.ts";
import { Commits } from "./commits.ts";
import { Conversations } from "./conversations.ts";
import { commitItems, type Item, turnItems } from "./items.ts";
import type { Repository } from "./repository.ts";
import { deleteSavedIndex, hasSavedIndex, type IndexOptions, PastIndex } from "./search-index.ts";

/** A server looks this often, so that it keeps up with conversations, and forgets them, without being asked. */
const LOOK_EVERY_MS = 5000;
/** Unsaved changes only cost the next process a little reading. */
const SAVE_EVERY_MS = 60_000;

/** One repository's conversations and commits, with their index, kept up to date. */
export class Timeline {
  readonly conversations: Conversations;
  readonly commits: Commits;
  readonly #folder: string;
  readonly #choices: Choices;
  readonly #options: IndexOptions;
  readonly #updates = new Queue();
  #turns = { revision: -1, items: new Map<string, Item>() };
  #committed = { revision: -1, items: new Map<string, Item>() };
  #index: PastIndex | undefined;
  #isIndexReady = false;
  #wantsIndex = false;
  /** An update that has yet to start, and so will see all that has happened until now. */
  #nextUpdate: Promise<void> | undefined;
  #savedAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(repository: Repository, folder: string, choices: Choices, options: IndexOptions) {
    this.#folder = folder;
    this.#choices = choices;
    this.#options = options;
    this.conversations = new Conversations(repository, folder);
    this.commits = new Commits(repository, folder);
  }

  /** By ref, the newest first. The maps are new ones after each change. */
  get items(): [turns: ReadonlyMap<string, Item>, commits: ReadonlyMap<string, Item>] {
    const { conversations, commits } = this;
    if (this.#turns.revision !== conversations.revision)
      this.#turns = { revision: conversations.revision, items: turnItems(conversations.all) };
    if (this.#committed.revision !== commits.revision)
      this.#committed = { revision: commits.revision, items: commitItems(commits.all) };
    return [this.#turns.items, this.#committed.items];
  }

  /** The transcripts and commits that are not read yet. */
  get unread(): number {
    return this.conversations.pending + this.commits.pending;
  }

  /** Those, and the items that the index lacks or has no vectors for. */
  get pending(): number {
    const unindexed = () => this.items.reduce((sum, { size }) => sum + size, 0);
    return this.unread + (this.#isIndexReady ? (this.#index?.engine.pending ?? 0) : unindexed());
  }

  /** Reads what is new. After `waitMs` a server goes on in the background, and any other process stops. */
  async update(waitMs = Infinity): Promise<void> {
    const deadline = this.#options.longLived ? Infinity : performance.now() + waitMs;
    this.#nextUpdate ??= this.#updates.run(() => {
      this.#nextUpdate = undefined;
      return this.#update(() => !this.#isClosed && performance.now() < deadline);
    });
    if (deadline < Infinity || waitMs === Infinity) return this.#nextUpdate;
    const isDone = await waitAtMost(
      waitMs,
      this.#nextUpdate.then(() => true),
    );
    // What the user has deleted or forbidden must not wait for the reading to end.
    if (!isDone) this.conversations.look(this.#choices.consent === true);
  }

  /** Like `update`. There is no index until the first one is whole. */
  async index(waitMs = Infinity): Promise<PastIndex | undefined> {
    // A hook's own process has no time to build one.
    this.#wantsIndex ||= this.#options.longLived || waitMs === Infinity || hasSavedIndex(this.#folder);
    await this.update(waitMs);
    return this.#isIndexReady ? this.#followedIndex() : undefined;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    // A first index is not worth the wait.
    if (!this.#isIndexReady) await this.#index?.close();
    await this.#updates.idle();
    if (this.#options.longLived) this.conversations.look(this.#choices.consent === true);
    await this.#save();
    if (this.#isIndexReady) await this.#index?.close();
  }

  async #update(goesOn: () => boolean): Promise<void> {
    if (this.#options.longLived && !this.#isClosed)
      this.#timer = this.#timer?.refresh() ?? later(LOOK_EVERY_MS, () => this.#updateUnasked());
    const isAllowed = () => this.#choices.consent === true;
    const readNew = this.conversations.look(isAllowed());
    await Promise.all([readNew(() => goesOn() && isAllowed()), this.commits.update(goesOn)]);
    if (this.#isClosed) return;
    if ((this.#wantsIndex && this.unread === 0) || this.#isIndexReady || this.#hasIndexToErase) {
      await this.#followedIndex().engine.update();
      this.#isIndexReady = !this.#isClosed || this.#isIndexReady;
    }
    const isDue =
      this.#options.longLived && performance.now() > this.#savedAt + (this.#savedAt && SAVE_EVERY_MS);
    if (!this.#isClosed && (this.conversations.hasLostText || isDue)) await this.#save();
  }

  get #hasIndexToErase(): boolean {
    return this.conversations.hasLostText && hasSavedIndex(this.#folder);
  }

  #updateUnasked(): Promise<void> {
    return this.update().catch((error) =>
      this.#options.log("warn", "The past could not be read", causeOf(error)),
    );
  }

  #followedIndex(): PastIndex {
    const [turns, commits] = this.items;
    this.#index ??= new PastIndex(this.#folder, this.#options);
    this.#index.follow("conversation", turns);
    this.#index.follow("commit", commits);
    return this.#index;
  }

  async #save(): Promise<void> {
    const { conversations, commits } = this;
    // The user may have said no while they were read.
    if (!this.#choices.consent) conversations.look(false);
    const index = this.#isIndexReady ? this.#followedIndex() : undefined;
    if (conversations.hasLostText && !index) deleteSavedIndex(this.#folder);
    await index?.save(conversations.hasLostText).catch(ignoring(isSystemError));
    conversations.save();
    commits.save();
    if (index) this.#savedAt = performance.now();
  }
}

import { join } from "node:path";
import { letOthersRun } from "../base/async.ts";
import { isError, isSystemError, messageOf } from "../base/errors.ts";
import { CLIENTS, type Reading, type Transcript, Unreadable } from "./clients/index.ts";
import type { Repository } from "./repository.ts";
import { loadList, saveList } from "./saved.ts";
import { type Turn, turnsOf } from "./turns.ts";

export interface Conversation extends Pick<Transcript, "key" | "path" | "stamp"> {
  client: string;
  session: string;
  turns: Turn[];
  /** How many records were broken or of an unknown kind. */
  skipped: number;
  /** Why it could not be read. */
  problem?: string;
}

export const CONVERSATIONS_FILE = "conversations.bin";
/** The files that the saved conversations came from. */
export const PATHS_FILE = "paths.bin";
const WORKTREES_FILE = "worktrees.bin";

/** A repository's conversations, kept in step with the clients' files. */
export class Conversations {
  /** How many transcripts are new or changed, and not read yet. */
  pending = 0;
  /** Grows with each change. */
  revision = 0;
  /** Text has gone since the last save. */
  hasLostText = false;
  readonly #folder: string;
  readonly #repository: Repository;
  readonly #finders: { client: string; find(): Transcript[] }[];
  readonly #byKey: Map<string, Conversation>;
  readonly #resumes = new Map<string, Reading["resume"]>();
  #savedRevision = 0;

  constructor(repository: Repository, folder: string) {
    this.#folder = folder;
    this.#repository = repository;
    for (const path of loadList<string>(join(folder, WORKTREES_FILE))) repository.seenWorktrees.add(path);
    this.#finders = CLIENTS.map(({ name, finder }) => ({ client: name, find: finder(repository) }));
    const saved = loadList<Conversation>(join(folder, CONVERSATIONS_FILE));
    this.#byKey = new Map(saved.map((conversation) => [conversation.key, conversation]));
  }

  /** The one that was last active comes first. */
  get all(): Conversation[] {
    const endOf = ({ turns }: Conversation) => turns.at(-1)?.time ?? 0;
    return [...this.#byKey.values()].sort((a, b) => endOf(b) - endOf(a));
  }

  /** Drops what is gone, at once. The function that it returns reads what is new, the newest first, while `goesOn`. */
  look(isAllowed: boolean): (goesOn: () => boolean) => Promise<void> {
    const found = (isAllowed ? this.#finders : []).flatMap(({ client, find }) =>
      find().map((transcript) => ({ client, transcript })),
    );
    const keys = new Set(found.map(({ transcript }) => transcript.key));
    for (const key of this.#byKey.keys()) if (!keys.has(key)) this.#set(key, undefined);
    const due = found
      .filter(({ transcript: { key, stamp } }) => this.#byKey.get(key)?.stamp !== stamp)
      .sort((a, b) => b.transcript.modified - a.transcript.modified);
    this.pending = due.length;
    return async (goesOn) => {
      for (const { client, transcript } of due) {
        if (!goesOn()) return;
        this.#set(transcript.key, await this.#read(client, transcript));
        this.pending--;
        await letOthersRun();
      }
    };
  }

  save(): void {
    if (this.revision === this.#savedRevision) return;
    [this.#savedRevision, this.hasLostText] = [this.revision, false];
    const all = [...this.#byKey.values()];
    saveList(
      join(this.#folder, PATHS_FILE),
      new Set(all.flatMap(({ path, turns }) => (turns.length ? path : []))),
    );
    saveList(join(this.#folder, WORKTREES_FILE), this.#repository.seenWorktrees);
    saveList(join(this.#folder, CONVERSATIONS_FILE), all);
  }

  async #read(client: string, { key, path, stamp, modified, read }: Transcript): Promise<Conversation> {
    try {
      const reading = (await this.#resumes.get(key)?.()) ?? (await read());
      this.#resumes.set(key, reading.resume);
      const { session, skipped } = reading;
      return { key, path, stamp, client, session, skipped, turns: turnsOf(client, reading, modified) };
    } catch (error) {
      if (!isError(error, [Unreadable, isSystemError])) throw error;
      this.#resumes.delete(key);
      // Without a stamp it is tried again, since a lock or a mode may change while the file does not.
      return { key, path, stamp: "", client, session: "", skipped: 0, turns: [], problem: messageOf(error) };
    }
  }

  #set(key: string, conversation: Conversation | undefined): void {
    if (conversation?.problem && conversation.problem === this.#byKey.get(key)?.problem) return;
    const [old, now] = [this.#byKey.get(key)?.turns ?? [], conversation?.turns ?? []];
    // The last turn may only have grown.
    this.hasLostText ||=
      now.length < old.length || old.slice(0, -1).some(({ text }, i) => text !== now[i]?.text);
    if (conversation) this.#byKey.set(key, conversation);
    else for (const map of [this.#byKey, this.#resumes]) map.delete(key);
    this.revision++;
  }
}

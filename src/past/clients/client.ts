// What the reader of one client's conversations has to give.

import type { Repository } from "../repository.ts";

export interface Message {
  /** Whose words they are. The role `user` in a client's file does not mean that a person wrote it. */
  by: "person" | "agent";
  text: string;
  /** In milliseconds. Without one, the message gets the time of the one before it, or of its transcript. */
  time?: number;
  /** Unique among all conversations, but for the copies that a fork makes. Without one, its place identifies it. */
  id?: string;
}

export interface Reading {
  /** The id that the client gives its hooks for this conversation. */
  session: string;
  /** Oldest first, and only those of the repository. Wrappers and credentials are removed later. */
  messages: Message[];
  /** How many records were broken or of an unknown kind. */
  skipped: number;
  /** Reads what has been added since, or gives nothing if the transcript was changed in another way. */
  resume?(): Promise<Reading | undefined>;
}

/** One conversation, as a client keeps it. */
export interface Transcript {
  /** Unique: the file's path, followed by the session's id if the file holds several. */
  key: string;
  /** The file that holds it. */
  path: string;
  /** Changes whenever the conversation does. */
  stamp: string;
  modified: number;
  /** Rejects with a system error or `Unreadable`. It never writes to the client's files. */
  read(): Promise<Reading>;
}

/** A transcript that is too large, or is not what its client writes. */
export class Unreadable extends Error {}

export interface Client {
  /** As `setup` names it. */
  name: string;
  /**
   * Returns the function that lists the transcripts which may be of the repository. That one is called before most
   * searches, so it should remember what it has ruled out.
   */
  finder(repository: Repository): () => Transcript[];
}

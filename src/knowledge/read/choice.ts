// What the two ways of choosing relevant entries take and give.
import type { Entry } from "../../entry/entry.ts";
import type { Ranking } from "../../search/request.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Task } from "./task.ts";

/** `isNew` tells the entries that the agent has yet to see. */
export interface Choosing {
  knowledge: Knowledge;
  accepts(entry: Entry): boolean;
  isNew(entry: Entry): boolean;
  task: Task;
  onlyClose: boolean;
}

export interface Choice {
  /** The most relevant first. */
  entries: Entry[];
  /** For the passage of a long entry. */
  ranking: Ranking;
  /** The task from here on, if it has changed. */
  task?: Task;
  /** The prompt has no subject of its own, or has one that an entry covers. */
  isCovered?: boolean;
}

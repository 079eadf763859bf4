import type { Progress } from "../../base/async.ts";
import { shortHash } from "../../base/hash.ts";
import type { CodeChecker } from "../../code/checker.ts";
import type { CurrentProject } from "../../git/repository.ts";

export interface Caller {
  /** The default `source` of what it writes. */
  name?: string;
  /** For a caller over HTTP: its machine, which tells teammates apart that share a key and a client. */
  machine?: string;
  project?: CurrentProject;
  /** It is a person at the dashboard, who cannot follow advice on tools and their arguments. */
  lacksTools?: boolean;
  /** Its queries are the user's prompts, and must not be logged. */
  hidesQueries?: boolean;
  /** Leaves unrelated projects out of its results. Hooks set it, since nobody asked for what they show. */
  staysInProject?: boolean;
  /** The id of the conversation that it is in, if a hook has told it. */
  conversation?: string;
  /** What it writes was learned from the past, and not reviewed. */
  isLearning?: boolean;
  /** For a caller that has no project, the dashboard: the checkout that entries are checked against. */
  checkedAgainst?: CurrentProject;
  /** For a caller whose checkout is on another machine. */
  checker?: CodeChecker;
  /** How long it waits for code checks. By default a server's callers wait briefly, and a command to the end. */
  checkWaitMs?: number;
  /** For a caller that asked to be told how far a slow call has got. */
  progress?: Progress;
}

/** The project whose code the caller's entries are compared with. */
export function checkedProjectOf({ checkedAgainst, project }: Caller): CurrentProject | undefined {
  return checkedAgainst ?? project;
}

/** A warning with a remedy that only a caller of the tools can follow. */
export function advising({ lacksTools }: Caller, problem: string, advice: string): string {
  return lacksTools ? `${problem}.` : `${problem}; ${advice}.`;
}

/** What history keeps of who made a change, so that an undo can find the caller's own. None for the store's owner. */
export function writerOf({ machine, name }: Caller): string | undefined {
  return machine && shortHash(`${machine} ${name}`);
}

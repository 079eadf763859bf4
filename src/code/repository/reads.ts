// Dependency tracking: what a check read of the checkout decides when it has to be made again.
import { AsyncLocalStorage } from "node:async_hooks";

/**
 * What can be read and may change. Commits and their trees cannot, so reading those is not tracked.
 * - `file`: a path of the working tree, its content or its absence
 * - `name`: the paths with a file name
 * - `words`: the files that have some words, given by their hashes
 * - `commit`: whether a commit is behind the checkout
 * - `date`: the commit that the branch stood at then
 * - `log`: the commits that changed a path
 * - `history`: all of the history, which a commit or a fetch changes
 * - `state`: all of the checkout
 */
export type ReadKind = "file" | "name" | "words" | "commit" | "date" | "log" | "history" | "state";
export type Read = `${ReadKind} ${string}`;

const reading = new AsyncLocalStorage<Set<Read>>();

export function trackRead(kind: ReadKind, name: string | number = ""): void {
  reading.getStore()?.add(`${kind} ${name}`);
}

/** Runs `job`, and adds to `reads` all that it reads. */
export function tracking<T>(reads: Set<Read>, job: () => T): T {
  return reading.run(reads, job);
}

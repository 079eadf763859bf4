import { InkwellError, systemCode } from "../base/errors.ts";

/** A failure of the disk, a database or a user's backend. Unlike a bug, each of those has a code. */
export function isIndexFailure(error: unknown): boolean {
  return systemCode(error) !== undefined;
}

/** Thrown by a read when another process has replaced the shared index since it was opened. */
export function indexLost(): InkwellError {
  return new InkwellError(
    "io",
    "The index keeps being replaced; restart the servers on this folder, without flags or variables for the model or language.",
  );
}

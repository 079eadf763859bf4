// Reads a client's SQLite database in place, without changing or adding any file.

import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { isError, messageOf } from "../../base/errors.ts";
import { statOf } from "../../base/files.ts";
import { isBusy } from "../../base/sqlite-file.ts";
import { type Reading, type Transcript, Unreadable } from "./client.ts";

/** A conversation among those of a database. */
export interface Stored extends Pick<Transcript, "stamp" | "modified"> {
  session: string;
  read(db: DatabaseSync): Pick<Reading, "messages" | "skipped">;
}

/** The client is writing just now. */
class Locked extends Unreadable {}

/** A file's time is coarse: so many milliseconds after one write, another may leave it as it is. */
const SAME_TIME = 2000;

export const keyOf = (path: string, session: string) => `${path} ${session}`;

/** Returns the function that lists a database's transcripts. It calls `list` only if the database may have changed. */
export function databaseFinder(list: (db: DatabaseSync) => Stored[]): (path: string) => Transcript[] {
  let last: { stamp?: string; transcripts: Transcript[] } | undefined;
  return (path) => {
    if (!statOf(path)?.isFile()) return [];
    const { stamp, modified } = stateOf(path);
    if (last?.stamp === stamp) return last.transcripts;
    const isSettled = Math.abs(Date.now() - modified) > SAME_TIME;
    try {
      const transcripts = query(path, list).map(({ session, read, ...state }) => ({
        ...state,
        key: keyOf(path, session),
        path,
        read: async () => ({ session, ...query(path, read) }),
      }));
      last = { stamp: isSettled ? stamp : undefined, transcripts };
      return transcripts;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (error instanceof Locked && last) return last.transcripts;
      return [{ key: path, path, stamp, modified, read: () => Promise.reject(error) }];
    }
  };
}

function stateOf(path: string) {
  const files = ["", "-wal", "-journal"].map((suffix) => statOf(path + suffix));
  return {
    stamp: files.map((file) => file && `${file.ino} ${file.size} ${file.mtimeMs}`).join(),
    modified: Math.max(...files.map((file) => file?.mtimeMs ?? 0)),
    hasJournal: files.slice(1).some((file) => file?.size),
  };
}

/**
 * Even a read-only connection makes `-wal` and `-shm` files, and leaves them behind. Without a journal all is in the
 * main file, which is then opened as `immutable`. That takes no lock, so the result counts only if nothing was written.
 */
function query<T>(path: string, job: (db: DatabaseSync) => T): T {
  const { stamp, hasJournal } = stateOf(path);
  const wasWritten = () => stateOf(path).stamp !== stamp;
  let db: DatabaseSync | undefined;
  try {
    const address = `${pathToFileURL(path).href}?${hasJournal ? "readonly_shm" : "immutable"}=1`;
    db = new DatabaseSync(address, { readOnly: true });
    db.exec("BEGIN");
    const result = job(db);
    if (hasJournal || !wasWritten()) return result;
  } catch (error) {
    if (!isError(error, ["ERR_SQLITE_ERROR", "ERR_OUT_OF_RANGE"])) throw error;
    if (!isBusy(error) && !wasWritten())
      throw new Unreadable(
        `it cannot be opened, is damaged or is of an unknown version (${messageOf(error)})`,
      );
  } finally {
    db?.close();
  }
  throw new Locked("its client has locked it");
}

import { uuidFrom } from "../../base/hash.ts";
import { compareText } from "../../base/text.ts";
import { type Entry, fileStem, idFromPath } from "../../entry/entry.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";

/** What history knows about the ids of a store's files. */
export interface IdRecords {
  isRetired(id: string, key?: string): boolean;
  lastKeyOf(id: string): string | undefined;
}

const NO_RECORDS: IdRecords = { isRetired: () => false, lastKeyOf: () => undefined };

/** What file managers and sync tools add to the name of a copy. */
const COPY_MARK =
  /^copy of |conflict|[ _.(-](?:copy|kopie|copie|c[oó]pia|копия|副本|コピー|bak|backup|old|orig)(?=[ \d()]*$)|(?: \d\d?| ?\(\d+\))$/giu;

const COPIES_FOLDER = /^(?:archives?|backups?|old)$/i;
/** OneDrive adds the computer's name. */
const COMPUTER_NAME = /\p{Ll}-[A-Z][A-Z\d-]{3,14}$/u;

function copyMarksIn(key: string): number {
  const [folders, name] = [pathInRoot(key).split("/").slice(0, -1), fileStem(key)];
  const marks = [...folders, name].flatMap((step) => step.match(COPY_MARK) ?? []);
  return (
    marks.length +
    folders.filter((step) => COPIES_FOLDER.test(step)).length +
    Number(COMPUTER_NAME.test(name))
  );
}

/** Decides which id each file has. */
export class Identity {
  readonly #records: IdRecords;

  constructor(records = NO_RECORDS) {
    this.#records = records;
  }

  /** Whether the id belonged to a forgotten entry, and may no longer be derived from a path. */
  isRetired(id: string): boolean {
    return this.#records.isRetired(id);
  }

  /** The id that a file claims: the one in its frontmatter unless that is retired, else one from its path. */
  claimOf(key: string, written: string | undefined): string {
    return written && !this.#records.isRetired(written, key) ? written : this.derivedId(key);
  }

  /** The id derived from the file's path, rehashed for as long as it is retired or `isTaken`. */
  derivedId(key: string, isTaken: (id: string) => boolean = () => false): string {
    let id = idFromPath(pathInRoot(key));
    while (isTaken(id) || this.#records.isRetired(id)) id = uuidFrom(`${id} ${key}`);
    return id;
  }

  /** Orders the files that claim one id: the original, which keeps it, comes first. */
  compare(a: Entry, b: Entry): number {
    const [rootA, rootB] = [rootOf(a.key), rootOf(b.key)];
    const prefer = (test: (entry: Entry) => boolean) => Number(test(b)) - Number(test(a));
    return (
      // A checkout's files may be a stranger's, and never take the id of one of the user's.
      prefer(({ key }) => !rootOf(key).isInCheckout) ||
      prefer(({ key }) => !rootOf(key).isRepository) ||
      prefer(({ declaresId }) => declaresId) ||
      // Teammates know the shared file by this id.
      Number(rootA.isPrivate) - Number(rootB.isPrivate) ||
      compareText(rootA.name, rootB.name) ||
      prefer(({ key, claim }) => key === this.#records.lastKeyOf(claim)) ||
      prefer(({ key, claim }) => [claim, claim.slice(0, 8)].some((end) => fileStem(key).endsWith(end))) ||
      copyMarksIn(a.key) - copyMarksIn(b.key) ||
      a.born - b.born ||
      a.key.split("/").length - b.key.split("/").length ||
      compareText(a.key, b.key)
    );
  }
}

/** Whether the entry's id is written in its file, so that it survives a move. */
export function hasLastingId({ id, claim, declaresId }: Entry): boolean {
  return declaresId && id === claim;
}

/** The id in the entry's file, whether or not it is the entry's. */
export function writtenIdOf({ claim, declaresId, copiedId }: Entry): string | undefined {
  return declaresId ? claim : copiedId;
}

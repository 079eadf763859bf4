import { existsSync, readdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import { shortHash } from "../base/hash.ts";
import { removePath } from "../base/held-files.ts";
import { makePrivateFolder } from "../base/private-files.ts";
import { readState, writeState } from "../base/state-file.ts";
import { userStateFolder } from "../base/user-state.ts";
import { FolderPresence, identityOf, makeEntriesIn } from "./presence.ts";
import { realPath, withAncestors } from "./real-path.ts";

// The user's state folder records each data path, to tell an unmounted one from one that never existed.

interface Seen {
  identity: string;
  /** For a data path in the system's temporary folder: it and each folder above it, up to that one. */
  scratch?: { path: string; mark: string }[];
}

/** Signs of a real store. Not `state/`, `index/` or a key, which a process may also create in an empty folder. */
const STORED = ["entries", "history", "repos", "shared", "teams", "admin.db"];

export function presenceOfData(dataPath: string): FolderPresence {
  const data = resolve(dataPath);
  const folder = join(userStateFolder(), "data-paths");
  const file = join(folder, `${shortHash(data)}.json`);
  const record = {
    read() {
      const seen = readState<Seen>(file);
      return wasDeleted(seen) ? undefined : seen.identity;
    },
    write(identity: string) {
      makePrivateFolder(folder);
      for (const other of readdirSync(folder).map((name) => join(folder, name)))
        if (wasDeleted(readState<Seen>(other))) removePath(other, { force: true });
      writeState(file, { identity, scratch: scratchOf(data) });
    },
  };
  const isGenuine = () => STORED.some((name) => existsSync(join(data, name)));
  return new FolderPresence(data, { record, isGenuine, afresh: makeEntriesIn(data) });
}

function scratchOf(data: string): Seen["scratch"] {
  const start = realPath(data);
  const top = [tmpdir(), "/tmp"].map(realPath).find((folder) => start.startsWith(folder + sep));
  if (!top) return undefined;
  const upToTop = withAncestors(start).filter((path) => path.startsWith(top));
  return upToTop.reverse().map((path) => ({ path, mark: markOf(path) ?? "" }));
}

/** With the birth time, since a new folder often gets the inode of one that was just deleted. */
function markOf(path: string): string | undefined {
  const identity = identityOf(path);
  return identity && `${identity}:${statSync(path, { throwIfNoEntry: false })?.birthtimeMs}`;
}

/** Scratch folders are deleted and made again all the time. One that was renamed, or was on a drive, is away. */
function wasDeleted({ scratch = [] }: Partial<Seen>): boolean {
  const intact = scratch.findIndex(({ path, mark }) => markOf(path) === mark);
  const [gone, parent] = [scratch[intact - 1], scratch[intact]];
  // Either the data path is intact, or none of the folders is and the whole temporary folder is new.
  if (!gone || !parent) return scratch.length > 0 && intact < 0;
  const isOneDevice = new Set(scratch.slice(0, intact + 1).map(({ mark }) => mark.split(":")[0])).size === 1;
  return (
    isOneDevice && !readdirSync(parent.path).some((name) => markOf(join(parent.path, name)) === gone.mark)
  );
}

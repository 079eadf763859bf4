// Cursor names a project's folder after the working folder, in a way that cannot be undone: `app-2` and `app/2` match.

import { dirname, join } from "node:path";
import { memoised, reachable } from "../../base/collections.ts";
import { listFolder } from "../../base/files.ts";
import type { Repository } from "../repository.ts";

function encoded(path: string): string {
  const name = path.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, "");
  return process.platform === "win32" ? name.toLowerCase() : name;
}

const leadsTo = (start: string, name: string) => start === "" || `${name}-`.startsWith(`${start}-`);

/** Returns the function that picks the names which stand for a folder of the repository, and for no other that exists. */
export function projectNameFilter(repository: Repository): (names: string[]) => string[] {
  const isOurs = memoised((name) => {
    // The folders on the way to a worktree are known even where they cannot be listed.
    const known = reachable(repository.worktrees, (folder) => [dirname(folder)]);
    const owners = reachable(known, (folder) => stepsTowards(name, folder))
      .filter((folder) => encoded(folder) === name)
      .map((folder) => repository.ownerOf(folder));
    return owners.length > 0 && owners.every((owner) => owner === "this");
  });
  return (names) => {
    const starts = repository.worktrees.map(encoded);
    return names.filter(
      (name) => starts.some((start) => leadsTo(start, encoded(name))) && isOurs(encoded(name)),
    );
  };
}

function stepsTowards(name: string, folder: string): string[] {
  return (
    (leadsTo(encoded(folder), name) ? listFolder(folder) : [])
      // A link whose name adds nothing to the encoded one could lead in a circle.
      .filter((item) => item.isDirectory() || (item.isSymbolicLink() && encoded(item.name)))
      .map((item) => join(folder, item.name))
      .filter((path) => leadsTo(encoded(path), name))
  );
}

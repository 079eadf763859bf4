import { homedir } from "node:os";
import { join, sep } from "node:path";
import { lstatOf } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { realPath } from "./real-path.ts";
import { INKWELL_FOLDER, Root } from "./root.ts";

/** A checkout's `.inkwell/`. Its roots are named for the worktree, so keys and history differ between worktrees. */
export interface CheckoutFolder {
  checkout: string;
  name: string;
  entries: string;
  config: string;
  entriesRoot: Root;
  sourcesRoot: Root;
}

/** `lastingName` stays when the checkout is moved, so that its history does. */
export function checkoutFolderAt(checkout: string, lastingName = shortHash(checkout)): CheckoutFolder {
  const [folder, name] = [join(checkout, INKWELL_FOLDER), shortHash(checkout)];
  return {
    checkout,
    name,
    entries: join(folder, "entries"),
    config: join(folder, "config.json"),
    ...Root.ofCheckout(lastingName),
  };
}

/** Whether the folder is where the user's own memory is kept. `own` are the folders of that store. */
export function isOwnStore({ checkout }: CheckoutFolder, own: string[]): boolean {
  const folder = join(checkout, INKWELL_FOLDER) + sep;
  return checkout === realPath(homedir()) || own.some((path) => `${realPath(path)}${sep}`.startsWith(folder));
}

/** Why the checkout cannot have such a folder, if it cannot. `own` are the folders of the user's own store. */
export function obstacleTo(found: CheckoutFolder, own: string[]): string | undefined {
  const { checkout, entries } = found;
  const folder = join(checkout, INKWELL_FOLDER);
  if (isOwnStore(found, own)) return `${folder} is where your own memory is kept`;
  // A link in a stranger's repository could lead anywhere.
  return realPath(entries) === entries ? undefined : `${folder} or its entries/ is a symlink`;
}

export function isInUse({ entries, config }: CheckoutFolder): boolean {
  return [config, entries].some(lstatOf);
}

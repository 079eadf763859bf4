import { existsSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";
import { readText } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { currentProjectAt, ownGitFolder } from "../git/repository.ts";
import type { Settings } from "../settings/settings.ts";
import { type CheckoutFolder, checkoutFolderAt, isInUse, obstacleTo } from "../store/checkout-folder.ts";

export function workingFolder(): string {
  return process.env.CLAUDE_PROJECT_DIR || process.cwd();
}

/** Whether two folders are in checkouts of one repository. */
export function isSameRepository(a: string, b: string): boolean {
  const repository = currentProjectAt(a)?.name;
  return repository !== undefined && repository === currentProjectAt(b)?.name;
}

/**
 * Where an agent works that was started in `start` and is now in `now`. It takes its notes along to another checkout,
 * but not to a submodule or a vendored clone inside the first, nor to a folder that is in none.
 */
export function agentFolder(start: string, now: string | undefined): string {
  const checkout = now && currentProjectAt(now)?.checkout;
  if (!checkout) return start;
  const first = currentProjectAt(start)?.checkout;
  return first && checkout.startsWith(first + sep) && !isSameRepository(start, now) ? start : now;
}

/** The `.inkwell/` of the checkout around `folder`, if it has one that can be used. */
export function checkoutFolderFor(
  { dataPath, entriesPath }: Settings,
  folder: string,
): CheckoutFolder | undefined {
  const root = currentProjectAt(folder)?.checkout;
  const found = root && checkoutFolderAt(root);
  if (!found || !isInUse(found) || obstacleTo(found, [dataPath, entriesPath ?? dataPath])) return undefined;
  return checkoutFolderAt(root, lastingNameOf(root));
}

/** Kept in the worktree's git folder, which moves with it and which no clone brings along. */
function lastingNameOf(checkout: string): string | undefined {
  const path = join(ownGitFolder(checkout), "inkwell-name");
  // A checkout that cannot be written goes by its path.
  if (!existsSync(path))
    attempt(() => writeFileSync(path, shortHash(checkout), { flag: "wx" }), isSystemError);
  return /^\w+$/.exec(readText(path) ?? "")?.[0];
}

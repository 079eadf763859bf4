import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../base/hash.ts";
import { currentProjectAt, ownGitFolder } from "../knowledge/repository.ts";
import type { Settings } from "../settings/settings.ts";
import { type CheckoutFolder, checkoutFolderAt, isInUse, obstacleTo } from "../store/checkout-folder.ts";

export function workingFolder(): string {
  return process.env.CLAUDE_PROJECT_DIR || process.cwd();
}

/**
 * Where an agent works that was started in `start` and is now in `now`. It takes its notes along to another checkout
 * of the same repository, but not to another repository that it only looks into.
 */
export function agentFolder(start: string, now: string | undefined): string {
  const repository = now && currentProjectAt(now)?.name;
  return repository && repository === currentProjectAt(start)?.name ? now : start;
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
  try {
    if (!existsSync(path)) writeFileSync(path, shortHash(checkout), { flag: "wx" });
    return /^\w+$/.exec(readFileSync(path, "utf8"))?.[0];
  } catch {
    // A checkout that cannot be written goes by its path.
    return undefined;
  }
}

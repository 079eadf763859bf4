import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { removePath } from "../base/held-files.ts";
import { readState, writeState } from "../base/state-file.ts";
import { DAY_MS } from "../base/time.ts";
import type { Layout } from "./layout.ts";

const OWNER_FILE = "checkout.json";

/** Records whose index this process uses, and deletes the indexes of checkouts that have been removed. */
export function removeUnusedIndexes({ allIndexes, index, checkout }: Layout): void {
  const folder = join(allIndexes, "checkouts");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    const owner = readState<{ checkout: string }>(join(path, OWNER_FILE)).checkout;
    if (path === index) {
      if (!owner) writeState(join(path, OWNER_FILE), { checkout: checkout?.checkout });
    } else if (owner ? !existsSync(join(owner, ".git")) : isAbandoned(path))
      removePath(path, { recursive: true, force: true });
  }
}

/** An index that names no owner may be one that another process has only just begun. */
function isAbandoned(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > DAY_MS;
}

// The texts and the index are in the user's cache folder, which no backup, sync or server reads.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { namesIn } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { removePath } from "../base/held-files.ts";
import { userCacheFolder } from "../runtime/assets.ts";
import { realPath } from "../store/real-path.ts";
import { CONVERSATIONS_FILE, PATHS_FILE } from "./conversations.ts";
import type { Repository } from "./repository.ts";
import { loadList } from "./saved.ts";
import { deleteSavedIndex } from "./search-index.ts";

const folderOfStore = (dataPath: string) =>
  join(userCacheFolder(), "past", shortHash(realPath(resolve(dataPath))));

export const cacheFolderOf = (dataPath: string, { folder }: Repository) =>
  join(folderOfStore(dataPath), shortHash(folder));

/** Of every repository. */
export function eraseCache(dataPath: string): void {
  removePath(folderOfStore(dataPath), { recursive: true, force: true });
}

/**
 * Erases the words of deleted conversations from the caches of other repositories, in which no agent may ever work
 * again. Their vectors hold no words, and save the next index most of its work.
 */
export function sweepCaches(dataPath: string, own: string): void {
  for (const folder of namesIn(folderOfStore(dataPath)).map((name) => join(folderOfStore(dataPath), name))) {
    if (folder === own || loadList<string>(join(folder, PATHS_FILE)).every(existsSync)) continue;
    deleteSavedIndex(folder);
    for (const name of [CONVERSATIONS_FILE, PATHS_FILE]) removePath(join(folder, name), { force: true });
  }
}

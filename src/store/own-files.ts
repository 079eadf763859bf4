// When a process closes any descriptor of a file, the system drops all of that process's locks on it, SQLite's too.
// So nothing that reads a checkout may open a store's files, and since locks belong to the process, so does this list.
import { sep } from "node:path";
import { userCacheFolder } from "../runtime/assets.ts";
import { isMarkdown } from "./entry-files.ts";
import type { Layout } from "./layout.ts";
import { realPath } from "./real-path.ts";

interface StoreFiles {
  /** Files, and folders with all that is in them. */
  paths: string[];
  /** The folder of entries. A vault may hold code as well, so only its Markdown files count. */
  entries: string;
}

const stores = new Set<StoreFiles>();

/** Returns the function that takes them off the list, for when the store has closed. */
export function addOwnFiles(layout: Layout, queryLog?: string): () => void {
  const { data, state, history, allIndexes, clones, entries } = layout;
  const files = { paths: [data, state, history, allIndexes, clones, queryLog ?? []].flat(), entries };
  stores.add(files);
  return () => stores.delete(files);
}

/** A test for whether a file is Inkwell's own. It takes an absolute path without symlinks. */
export function ownFileTest(checkout: string | undefined): (path: string) => boolean {
  const asFolder = (path: string) => `${path.replaceAll(sep, "/").replace(/\/$/, "")}/`;
  const resolved = (paths: string[]) => [...new Set(paths)].map(realPath).map(asFolder);
  // Where the data path holds the checkout itself, only Inkwell's folders in it count.
  const root = checkout ? asFolder(realPath(checkout)) : "";
  const ownPaths = [...stores].flatMap(({ paths }) => paths);
  const own = resolved([...ownPaths, userCacheFolder()]).filter((folder) => !root.startsWith(folder));
  const vaults = resolved([...stores].map(({ entries }) => entries));
  return (path) => {
    const start = asFolder(path);
    const isIn = (folder: string) => start.startsWith(folder);
    return own.some(isIn) || (isMarkdown(path) && vaults.some(isIn));
  };
}

import { parseFile } from "../entry/parse.ts";
import { isMarkedPrivate } from "../entry/privacy.ts";
import { identityOf } from "./merge/files.ts";
import { underEntries } from "./paths.ts";
import { fileAt, type LoadedChange, type SharedFolder } from "./shared-folder.ts";

export const isPrivate = (bytes: Buffer | undefined) =>
  bytes !== undefined && isMarkedPrivate(parseFile(bytes));

export function heldPrivateText({ knowledge }: SharedFolder, path: string): string {
  return `${path} is not shared: it is marked private; move the file to ${knowledge.options.layout.entries}, or remove the mark. What was pushed before stays in git's history.`;
}

/**
 * Whether a committed change holds a version of an entry that is private, or was purged. The mark may have come
 * after the commit, and the file may since have been moved or forgotten.
 */
export function isOfPrivateEntry(shared: SharedFolder, { path, bytes: { after } }: LoadedChange): boolean {
  if (!after) return false;
  if (isPrivate(after)) return true;
  const now = fileAt(shared, path);
  if (now) return "bytes" in now && isPrivate(now.bytes);
  const { catalog, files, history } = shared.knowledge;
  const id = identityOf({ path: underEntries(path), bytes: after });
  const moved = catalog.get(id);
  const file = moved && files.read(moved.key);
  if (file) return "bytes" in file && isPrivate(file.bytes);
  const [last] = history.versions(id);
  return last ? isPrivate(last.read()) : catalog.identity.isRetired(id);
}

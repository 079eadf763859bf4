// For paths with forward slashes. A folder's path ends in one, and that of the top is empty.

/** `a/b/`, for `a/b/c.md`. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** `a/b/` and `a/`, for `a/b/c.md` or `a/b/`. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let at = path.lastIndexOf("/"); at > 0; at = path.lastIndexOf("/", at - 1))
    folders.push(path.slice(0, at + 1));
  return folders;
}

import { join, relative } from "node:path";
import { IO_FAILURE, ignoring } from "../../base/errors.ts";
import { Git } from "../../code/repository/index.ts";
import { currentProjectAt } from "../../git/repository.ts";

/**
 * When git last saw each file in a folder get new content, by absolute path. A clone gives every file the time of
 * cloning, so that says nothing. Files with uncommitted changes are left out.
 */
export async function commitTimesIn(folder: string): Promise<Map<string, number>> {
  const root = currentProjectAt(folder)?.checkout;
  if (!root) return new Map();
  const git = new Git(root);
  const found = await Promise.all([git.lastWrites(relative(root, folder)), git.status()]).catch(
    ignoring(IO_FAILURE),
  );
  // Without git, the files' own times have to do.
  if (!found) return new Map();
  const [writes, { changed }] = found;
  for (const path of changed) writes.delete(path);
  return new Map([...writes].map(([path, { time }]) => [join(root, path), time]));
}

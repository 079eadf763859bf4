import { existsSync } from "node:fs";
import { join } from "node:path";
import { stampOf } from "../../code/repository/index.ts";
import { CannotCheck } from "../../code/unchecked.ts";
import { headStampOf, ownGitFolder } from "../../git/repository.ts";
import { INKWELL_FOLDER } from "../../store/root.ts";

const LEFT_OUT = `This sparse checkout leaves out ${INKWELL_FOLDER}/, so the project's notes are not read, and one that you write here may reach only your own store; run "git sparse-checkout add ${INKWELL_FOLDER}".`;

const patternsOf = (checkout: string) => join(ownGitFolder(checkout), "info", "sparse-checkout");

/** A quick test, without git. The patterns stay after `git sparse-checkout disable`. */
export const mayBeSparse = (checkout: string) => existsSync(patternsOf(checkout));

/** The tracked files, in `folder` or anywhere, that a sparse checkout does not have on disk. */
export async function leftOutOf(checkout: string, folder = "."): Promise<string[]> {
  if (!mayBeSparse(checkout)) return [];
  const skipped = await new (await import("../../code/repository/index.ts")).Git(checkout).skippedIn(folder);
  return skipped.filter((path) => !existsSync(join(checkout, path)));
}

/** Tells whether checkouts leave out `.inkwell/`. Every call asks that, so git's answer is kept. */
export class SparseFolders {
  readonly #known = new Map<string, { stamp: string; isLeftOut: boolean }>();

  /** The cause and the remedy; none if the checkout has all of its `.inkwell/`, or never had one. */
  async warningFor(checkout: string | undefined): Promise<string | undefined> {
    if (!checkout || !mayBeSparse(checkout)) return undefined;
    const stamp = headStampOf(checkout) + stampOf(join(ownGitFolder(checkout), "index"));
    if (this.#known.get(checkout)?.stamp !== stamp) {
      try {
        const isLeftOut = (await leftOutOf(checkout, INKWELL_FOLDER)).length > 0;
        this.#known.set(checkout, { stamp, isLeftOut });
      } catch (error) {
        if (!(error instanceof CannotCheck)) throw error;
        return existsSync(join(checkout, INKWELL_FOLDER))
          ? undefined
          : `This sparse checkout may leave out a ${INKWELL_FOLDER}/ with the project's notes. ${error.message}`;
      }
    }
    return this.#known.get(checkout)?.isLeftOut ? LEFT_OUT : undefined;
  }
}

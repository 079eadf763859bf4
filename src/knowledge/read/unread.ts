import { lstatSync } from "node:fs";
import { join } from "node:path";
import { CannotCheck } from "../../code/unchecked.ts";
import { checkoutFolderAt, isInUse, isOwnStore } from "../../store/checkout-folder.ts";
import { isMarkdown } from "../../store/entry-files.ts";
import { realPath } from "../../store/real-path.ts";
import { INKWELL_FOLDER, rootOf, shownPathOf } from "../../store/root.ts";
import { readSourceGlobs } from "../../store/source-files.ts";
import { SourceFinder } from "../../store/source-finder.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, checkedProjectOf } from "../projects/index.ts";
import { leftOutOf } from "../roots/index.ts";

export const UNREAD_REASONS = ["no_checkout", "sparse_checkout", "folder", "config", "file"] as const;

export interface Unread {
  reason: (typeof UNREAD_REASONS)[number];
  /** The cause and the remedy. */
  message: string;
}

const NO_CHECKOUT = "Nothing was checked against the code. There is no git checkout here; run it inside one.";

/** What keeps `check` from seeing all of the entries, or the code. */
export async function unreadParts(knowledge: Knowledge, caller: Caller): Promise<Unread[]> {
  const { checkouts, memory } = knowledge;
  const checkout = checkedProjectOf(caller)?.checkout;
  const messages: Record<Unread["reason"], (string | undefined)[]> = {
    no_checkout: checkouts.checkerFor(caller) ? [] : [NO_CHECKOUT],
    sparse_checkout: [(await checkouts.sparse.warningFor(checkout)) ?? (await leftOutSources(knowledge))],
    folder: [
      ...knowledge.absences().map(({ message }) => message),
      checkout && linkedFolder(knowledge, checkout),
    ],
    config: [memory && configProblem(memory)],
    file: skippedFiles(knowledge),
  };
  return UNREAD_REASONS.flatMap((reason) =>
    messages[reason].flatMap((message) => (message ? { reason, message } : [])),
  );
}

async function leftOutSources({ memory }: Knowledge): Promise<string | undefined> {
  if (!memory) return undefined;
  const { checkout, config } = memory.folder;
  try {
    const { globs } = readSourceGlobs(config);
    const finder = new SourceFinder(checkout);
    const paths = finder.among(await leftOutOf(checkout), globs);
    if (finder.leftOut.length) return "This sparse checkout may leave out sources; simplify their globs.";
    const more = paths.length > 1 ? ` and ${paths.length - 1} more` : "";
    return (
      paths[0] &&
      `This sparse checkout leaves out the source ${paths[0]}${more}; add that with "git sparse-checkout add".`
    );
  } catch (error) {
    if (!(error instanceof CannotCheck)) throw error;
    return `This sparse checkout may leave out sources. ${error.message}`;
  }
}

/** A symlink in place of `.inkwell/` is never followed. The user's own store may be there, though. */
function linkedFolder({ options: { layout } }: Knowledge, checkout: string): string | undefined {
  const folder = checkoutFolderAt(checkout);
  const target = realPath(folder.entries);
  const isOwn = target === realPath(layout.entries) || isOwnStore(folder, [layout.data]);
  return isInUse(folder) && target !== folder.entries && !isOwn
    ? `${join(checkout, INKWELL_FOLDER)} or its entries/ is a symlink, and is not read; put the folder itself there.`
    : undefined;
}

function configProblem({ folder, sources }: NonNullable<Knowledge["memory"]>): string | undefined {
  const isPlain = lstatSync(folder.config, { throwIfNoEntry: false })?.isFile() ?? true;
  const problem = isPlain
    ? sources.problem
    : "it is no plain file, and is not read; put the file itself there";
  return problem && `${INKWELL_FOLDER}/config.json: ${problem}.`;
}

/** In the user's own folder, a link to something that is no note does not count. */
function skippedFiles({ catalog }: Knowledge): string[] {
  return [...catalog.skipped]
    .filter(([key]) => rootOf(key).isInCheckout || isMarkdown(key) || key === "" || key.endsWith("/"))
    .map(([key, why]) => `${shownPathOf({ key }) || "The folder of entries"}: ${why}.`);
}

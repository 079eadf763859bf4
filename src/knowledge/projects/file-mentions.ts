import { posix } from "node:path";
import { attempt } from "../../base/errors.ts";
import { GlobMatcher, SlowGlob } from "../../base/globs.ts";
import { mentionsIn, pathOf } from "../../code/mentions/index.ts";
import { anchorOf, REPOSITORY_KEY } from "../../entry/anchors.ts";
import type { Entry } from "../../entry/entry.ts";
import { type CurrentProject, repositoryIdOf } from "../../git/repository.ts";
import { rootOf } from "../../store/root.ts";
import { insideCheckout, plainPath } from "./resources.ts";

const MATCHING_MS = 1000;

/**
 * Tests whether an entry names or quotes the file or code in it, or is a rule for it. `anchors` says which file a bare name
 * means. With `isScoped`, an entry that has no project and is anchored in another repository never matches.
 */
export function mentionTest(
  given: string,
  current: CurrentProject | undefined,
  isScoped: boolean,
): (entry: Entry) => boolean {
  const path = insideCheckout(given, current) ?? plainPath(given);
  const name = posix.basename(path);
  const repository = isScoped && current ? repositoryIdOf(current) : undefined;
  // Two time budgets, so that a checkout's globs cannot use up that of the user's own.
  const [fitsOwn, fitsCheckouts] = [globTest(path), globTest(path)];
  return ({ key, title, body, anchors, evidence, part_of, appliesTo }) => {
    if (appliesTo?.some(rootOf(key).isInCheckout ? fitsCheckouts : fitsOwn)) return true;
    if (repository && anchors && part_of.length === 0 && anchors[REPOSITORY_KEY] !== repository) return false;
    if (evidence?.some(({ file }) => file === path)) return true;
    const isAnchoredThere = ([ref, anchor]: [string, string]) =>
      anchor.startsWith(`${path}@`) && `${title} ${body}`.includes(ref);
    if (anchors && Object.entries(anchors).some(isAnchoredThere)) return true;
    if (!name || (!body.includes(name) && !title.includes(name))) return false;
    return mentionsIn(`${title}\n${body}`).some((mention) => {
      if (mention.kind !== "path" || anchorOf(anchors, mention.ref)) return false;
      const written = pathOf(mention);
      // Without anchors or a project, a bare file name could be any repository's.
      const isTied = anchors !== undefined || part_of.length > 0 || written.includes("/");
      return isTied && (path === written || (!anchors && path.endsWith(`/${written}`)));
    });
  };
}

/** Tests globs against the file. A glob without a slash matches in any folder; one that is too slow never matches. */
function globTest(path: string): (glob: string) => boolean {
  const matcher = new GlobMatcher({ milliseconds: MATCHING_MS, isRule: true });
  const fits = (glob: string) => matcher.compile(glob)(glob.includes("/") ? path : posix.basename(path));
  return (glob) => !matcher.isSpent && (attempt(() => fits(glob), SlowGlob) ?? false);
}

import { posix } from "node:path";
import { mentionsIn, pathOf } from "../../code/mentions/index.ts";
import { anchorOf, REPOSITORY_KEY } from "../../entry/anchors.ts";
import type { Entry } from "../../entry/entry.ts";
import { type CurrentProject, repositoryIdOf } from "../../git/repository.ts";
import { appliesToTest } from "./applies-to.ts";
import { insideCheckout, plainPath } from "./resources.ts";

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
  const isRuleFor = appliesToTest(path);
  return (entry) => {
    if (isRuleFor(entry)) return true;
    const { title, body, anchors, evidence, part_of } = entry;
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

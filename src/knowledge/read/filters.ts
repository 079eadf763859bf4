import { InkwellError } from "../../base/errors.ts";
import { clockTime, parseTime } from "../../base/time.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { normaliseTags } from "../../entry/fields.ts";
import { hasTag } from "../../entry/inline-tags.ts";
import type { CurrentProject } from "../../git/repository.ts";
import { sourcePathOf } from "../../store/root.ts";
import { type Catalog, isCurrent, latestOf, wasValidAt } from "../catalog/index.ts";
import type { CheckedView } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import {
  type Caller,
  currentHub,
  hubsOf,
  isRelativePath,
  mentionTest,
  pathsAbove,
  plainPath,
  projectScope,
  resolveProject,
} from "../projects/index.ts";

export interface Filters {
  tags?: string[];
  entry_type?: string;
  part_of?: string[];
  project?: string;
  include_superseded?: boolean;
  as_of?: string;
  since?: string;
  stale?: boolean;
  code_changed?: boolean;
  resource?: string;
}

type Test = (entry: Entry) => boolean;

/** One test for all the filters. Where they ask for a mark, it also gives the doubts of all that they admit. */
export async function filterWithMarks(
  knowledge: Knowledge,
  filters: Filters,
  caller: Caller,
): Promise<{ accepts: Test; doubts?: CheckedView }> {
  const { stale, code_changed } = filters;
  const { catalog } = knowledge;
  const passes = filterFor(catalog, filters, caller.project);
  const inScope = caller.staysInProject && projectScope(catalog, currentHub(catalog, caller.project));
  const accepts: Test = inScope
    ? (entry) => inScope(entry) && (filters.stale || !isLoadedByClients(entry)) && passes(entry)
    : passes;
  // Models send `false` for a flag that they do not mean to set, and that must hide nothing.
  if (!stale && !code_changed) return { accepts };
  const doubts = await knowledge.doubts.among(accepts, caller);
  const marked = new Set(
    doubts.inDoubt.filter(
      (entry) =>
        (!stale || doubts.staleOf(entry)) && (!code_changed || doubts.of(entry, "changed").length > 0),
    ),
  );
  return { accepts: (entry) => marked.has(entry), doubts };
}

/** Clients put these into every conversation by themselves, so a hook would only repeat them. */
function isLoadedByClients(entry: Entry): boolean {
  const path = sourcePathOf(entry) ?? "";
  return (
    /(?:^|\/)(?:AGENTS|CLAUDE)(?:\.\w+)?\.md$/.test(path) ||
    (path.startsWith(".claude/rules/") && !entry.appliesTo)
  );
}

/** One test for the filters that need no look at the code, the cheap ones first. */
export function filterFor(catalog: Catalog, filters: Filters, current?: CurrentProject): Test {
  const { entry_type, project, include_superseded, as_of, since, resource } = filters;
  const tests: Test[] = [];
  for (const tag of normaliseTags(filters.tags ?? [])) tests.push((entry) => hasTag(entry, tag));
  if (entry_type) tests.push((entry) => entry.type === entry_type);
  for (const name of filters.part_of ?? []) tests.push(memberTest(catalog, name, current));
  if (project) tests.push(projectScope(catalog, resolveProject(catalog, project, current)));
  if (resource) tests.push(resourceTest(catalog, resource, !project, current));
  if (since) {
    const time = timeArgument("since", since, "start");
    tests.push((entry) => dateOf(entry) >= time);
  }
  if (as_of) {
    const time = timeArgument("as_of", as_of, "end");
    const clock = clockTime(as_of);
    tests.push((entry) => wasValidAt(catalog, entry, time, clock));
  } else if (!include_superseded) tests.push((entry) => isCurrent(catalog, entry));
  if (as_of || include_superseded) tests.push((entry) => !entry.isTemplate);
  return tests.length === 1 ? (tests[0] as Test) : (entry) => tests.every((test) => test(entry));
}

export function timeArgument(name: string, text: string, bareDate: "start" | "end"): number {
  const time = parseTime(text, bareDate);
  if (time !== undefined) return time;
  throw new InkwellError(
    "invalid",
    `${name} is not a real date; write it as 2026-03-02 or 2026-03-02T09:14:00Z.`,
  );
}

function memberTest(catalog: Catalog, name: string, current?: CurrentProject): Test {
  const named = catalog.get(name);
  // The members of a forgotten hub can still be listed by its id.
  if (!named && (catalog.find("partOf", name).length || /^[0-9a-f-]{36}$/.test(name))) {
    return (entry) => entry.part_of.includes(name);
  }
  const hub = named ? latestOf(catalog, named) : resolveProject(catalog, name, current);
  return (entry) => hubsOf(catalog, entry).includes(hub as Entry);
}

/** `src/db.ts` is another file in each project, so with `isScoped` a relative resource must be the current one's. */
function resourceTest(catalog: Catalog, path: string, isScoped: boolean, current?: CurrentProject): Test {
  const wanted = pathsAbove(path, current);
  const own = currentHub(catalog, current);
  const inScope = isScoped && current ? projectScope(catalog, own) : () => true;
  const mentionsIt = mentionTest(path, current, isScoped);
  return (entry) => {
    const { resource } = entry;
    if (!resource || !wanted.has(plainPath(resource))) return mentionsIt(entry) && inScope(entry);
    // The current project's hub would match every file in it, so it needs an exact match.
    if (catalog.isHub(entry)) return entry !== own || plainPath(resource) === plainPath(path);
    return !isRelativePath(resource) || resource.includes(":") || inScope(entry);
  };
}

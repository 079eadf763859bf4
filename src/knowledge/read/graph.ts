import { reachable } from "../../base/collections.ts";
import { sparse } from "../../base/sparse.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { type Catalog, isCurrent, latestOf, resolveEntry } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { backLinks, linksOut } from "../link-graph.ts";
import { allHubs, type Caller, hubsOf, membersOf, resolveProject } from "../projects/index.ts";
import { newestFirst } from "./relations.ts";
import { isBrokenRule } from "./trust.ts";

export interface GraphRequest {
  /** An entry, to show with its neighbours. */
  focus?: string;
  hops: number;
  project?: string;
}

const MEMBERSHIP = "part_of";
const MAX_NODES = 6000;

export function wholeGraph(catalog: Catalog, includeRetired: boolean) {
  const entries = [...catalog.all().filter((entry) => includeRetired || isCurrent(catalog, entry))];
  return {
    nodes: entries.map(({ id, title, tags, type }) => ({ id, title, tags, type })),
    edges: edgesAmong(catalog, entries),
  };
}

/** The graph to draw: an entry's neighbourhood, a project, or everything (only the hubs, if that is too large). */
export async function graphView(knowledge: Knowledge, request: GraphRequest, caller: Caller) {
  const { catalog, usage } = knowledge;
  const { scope, subject, entries, total } = select(catalog, request);
  const recalls = await usage.recallCounts();
  const doubts = await knowledge.doubts.about(entries, caller);
  const nodes = entries.map((entry) => ({
    ...named(entry),
    type: entry.type,
    tags: entry.tags,
    uses: recalls.get(entry.id)?.count ?? 0,
    ...sparse({
      members: catalog.isHub(entry) ? membersOf(catalog, entry).length : 0,
      stale: Boolean(doubts.staleOf(entry)) && !isBrokenRule(knowledge, doubts, entry),
    }),
  }));
  return { scope, subject: subject && named(subject), total, nodes, edges: edgesAmong(catalog, entries) };
}

function select(catalog: Catalog, { focus, hops, project }: GraphRequest) {
  const view = (scope: "focus" | "project" | "all", all: Entry[], subject?: Entry) => {
    const rest = all.filter((entry) => entry !== subject);
    const kept =
      rest.length < MAX_NODES ? rest : (scope === "focus" ? rest : newestFirst(rest)).slice(0, MAX_NODES - 1);
    return { scope, subject, entries: subject ? [subject, ...kept] : kept, total: all.length };
  };
  if (focus) {
    const entry = resolveEntry(catalog, focus);
    return view("focus", neighbourhood(catalog, entry, hops), entry);
  }
  const hub = project ? resolveProject(catalog, project) : undefined;
  if (hub) return view("project", family(catalog, hub), hub);

  const current = [...catalog.all().filter((entry) => isCurrent(catalog, entry))];
  const hubs = current.length < MAX_NODES ? [] : allHubs(catalog).slice(0, MAX_NODES);
  if (hubs.length === 0) return view("all", current);
  return { scope: "projects" as const, subject: undefined, entries: hubs, total: current.length };
}

/** Nearest first. It does not pass through a hub, which would bring in the whole project. */
function neighbourhood(catalog: Catalog, centre: Entry, hops: number): Entry[] {
  const found = new Set([centre]);
  let frontier = [centre];
  for (let hop = 0; hop < hops && found.size < MAX_NODES; hop++) {
    const next = frontier.flatMap((entry) => [
      ...[...linksOut(catalog, entry), ...backLinks(catalog, entry)].map((to) => latestOf(catalog, to.entry)),
      ...hubsOf(catalog, entry),
      ...membersOf(catalog, entry),
    ]);
    frontier = next.filter((entry) => !found.has(entry) && found.add(entry) && !catalog.isHub(entry));
  }
  return [...found];
}

/** The hub, its members, and those of the hubs below it. */
function family(catalog: Catalog, hub: Entry): Entry[] {
  return reachable([hub], (entry) => (catalog.isHub(entry) ? membersOf(catalog, entry) : []));
}

/** A link to a superseded entry that is not shown goes to its successor. */
function edgesAmong(catalog: Catalog, entries: Entry[]) {
  const shown = new Set(entries);
  return entries.flatMap((source) => {
    const edges = new Map<string, { source_id: string; target_id: string; type: string; edge: string }>();
    const linked = new Set<Entry>();
    const add = (to: Entry, type: string, edge: string) => {
      const target = shown.has(to) ? to : latestOf(catalog, to);
      if (target === source || !shown.has(target)) return;
      linked.add(target);
      edges.set(`${target.id} ${type} ${edge}`, { source_id: source.id, target_id: target.id, type, edge });
    };
    for (const { link, entry } of linksOut(catalog, source)) add(entry, link.type, link.edge);
    for (const hub of hubsOf(catalog, source)) if (!linked.has(hub)) add(hub, MEMBERSHIP, MEMBERSHIP);
    return [...edges.values()];
  });
}

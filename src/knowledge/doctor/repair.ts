import { entryAddress } from "../../base/entry-address.ts";
import { InkwellError } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import { foreignMetadataOf } from "../../entry/foreign-metadata.ts";
import { withoutInlineTags } from "../../entry/inline-tags.ts";
import { linksOf } from "../../entry/links.ts";
import type { Change } from "../../entry/render.ts";
import { weightOf } from "../../entry/schema.ts";
import { rootOf } from "../../store/root.ts";
import {
  adrSuccessorOf,
  byKey,
  type Catalog,
  hasLastingId,
  isCurrent,
  latestOf,
  successorOf,
} from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { linksIn } from "../link-graph.ts";
import type { Caller } from "../projects/index.ts";
import { isPinned } from "../roots/index.ts";
import { isTemplate } from "../similar/index.ts";
import { isReferenced } from "../write/index.ts";

const ADDRESS = /(?<=\]\()kb:\/\/[^\s#()\]]+(?=[\s#)])/gi;

type Plan = Change & { kinds: string[] };

/** Names one change to one version of one file, so that it cannot come to mean another. */
const nameOf = ({ key, version }: Entry, plan: Plan) => shortHash(JSON.stringify([key, version, plan]));

/** What `repair` would do now. */
export function plannedRepairs(knowledge: Knowledge, caller: Caller) {
  const { catalog } = knowledge;
  return [...catalog.all()].sort(byKey).flatMap((entry) => {
    const plan = (caller.lacksTools || !isPinned(knowledge, entry)) && repairOf(catalog, entry);
    return plan ? { entry, kinds: plan.kinds, name: nameOf(entry, plan) } : [];
  });
}

/** Makes the repairs that change no meaning, or `only` those named. Each is a change that `history` can undo. */
export async function repair(knowledge: Knowledge, caller: Caller, only?: ReadonlySet<string>) {
  const { catalog } = knowledge;
  const fixed: Record<string, number> = {};
  const warnings: string[] = [];
  const isWanted = (name: string) => !only || only.has(name);
  for (const planned of plannedRepairs(knowledge, caller).filter(({ name }) => isWanted(name))) {
    await knowledge.write(async (transaction) => {
      const entry = catalog.byKey.get(planned.entry.key);
      const plan = entry && repairOf(catalog, entry);
      if (!plan || !isWanted(nameOf(entry, plan))) return;
      try {
        const note = { action: "repaired", source: caller.name, reason: plan.kinds.join(", ") };
        await transaction.change(entry, plan, note);
      } catch (error) {
        // A file that cannot take the change keeps its finding, and the others are still repaired.
        if (error instanceof InkwellError && ["invalid", "too_large"].includes(error.code)) return;
        throw error;
      }
      warnings.push(...transaction.warnings);
      for (const kind of plan.kinds) fixed[kind] = (fixed[kind] ?? 0) + 1;
    });
  }
  const copied = only ? 0 : await copyToHistory(knowledge);
  if (copied) fixed.missing_from_history = copied;
  return { fixed, warning: warnings.join(" ") || undefined };
}

/** Saves each current version that Inkwell wrote and that has no copy, as in a store of the first format. */
async function copyToHistory(knowledge: Knowledge): Promise<number> {
  const { catalog, history } = knowledge;
  let copied = 0;
  for (const { id, version } of [...history.changes()]) {
    if (catalog.get(id)?.version !== version || history.copyOf(id, version)) continue;
    await knowledge.write(async (transaction) => {
      const entry = catalog.get(id);
      if (entry && (await history.save(id, entry.version, transaction.read(entry)))) copied++;
    });
  }
  return copied;
}

function repairOf(catalog: Catalog, entry: Entry): Plan | undefined {
  // What is written into a template would pass to every note that is made from it.
  if (entry.problem || rootOf(entry.key).isReadOnly || entry.isTemplate || isTemplate(entry))
    return undefined;
  const kinds: string[] = [];
  const fields: Fields = {};
  // One user's private copy is no reason to change an id for the whole team.
  const isTeams = rootOf(entry.key).isRepository && !rootOf(catalog.get(entry.claim)?.key ?? "").isRepository;
  const isCopy = entry.id !== entry.claim && entry.declaresId && !isTeams;
  if (isCopy || (!hasLastingId(entry) && isReferenced(catalog, entry.id) && !foreignMetadataOf(entry.body))) {
    kinds.push(isCopy ? "duplicate_id" : "missing_id");
    fields.id = entry.id;
  }
  const successor = successorOf(catalog, entry);
  if (successor && entry.superseded_by !== successor.id && successor !== adrSuccessorOf(catalog, entry)) {
    kinds.push("unfinished_supersede");
    fields.superseded_by = successor.id;
  }
  const current = isCurrent(catalog, entry);
  const tags = withoutInlineTags(entry, entry.tags);
  if (current && !entry.isAdr && tags.includes(entry.type) && catalog.schema.types.has(entry.type)) {
    kinds.push("tag_type_collision");
    fields.tags = tags.filter((tag) => tag !== entry.type);
  }
  const body = current ? withLinksMoved(catalog, entry) : entry.body;
  if (body !== entry.body) kinds.push("link_to_superseded");
  return kinds.length ? { kinds, fields, body } : undefined;
}

/**
 * Moving a link that the entry relies on would hide that it is stale, and changing a body that
 * others rely on would make them stale; both stay for a person to judge.
 */
function withLinksMoved(catalog: Catalog, entry: Entry): string {
  const relies = (links: Entry["links"]) => links.some((link) => weightOf(catalog.schema, link) > 0);
  let body = entry.body;
  for (const { kind, target } of entry.links) {
    const old = kind === "id" ? catalog.get(target) : undefined;
    const head = old && latestOf(catalog, old);
    if (
      !head ||
      head === old ||
      head === entry ||
      relies(entry.links.filter((link) => link.target === target))
    )
      continue;
    const [only, ...others] = [...body.matchAll(ADDRESS)].filter(
      ([address]) => linksOf(`[](${address})`)[0]?.target === target,
    );
    // A second occurrence may be an example in code, which has to stay.
    if (!only || others.length) continue;
    const moved = body.slice(0, only.index) + entryAddress(head.id) + body.slice(only.index + only[0].length);
    if (!linksOf(moved).some((link) => link.target === target)) body = moved;
  }
  return body !== entry.body && relies(linksIn(catalog, entry).map(({ link }) => link)) ? entry.body : body;
}

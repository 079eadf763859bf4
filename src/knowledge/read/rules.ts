import { sparse } from "../../base/sparse.ts";
import { countTokens } from "../../base/tokens.ts";
import type { Entry } from "../../entry/entry.ts";
import { byTitle, type Catalog } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import {
  ancestryOf,
  appliesToTest,
  type Caller,
  currentHub,
  hubsOf,
  insideCheckout,
  plainPath,
} from "../projects/index.ts";
import { mayAct, statedRules } from "../roots/index.ts";
import { asNotes, passageWith } from "./notes.ts";

/** What the pinned entries of one brief may take in all, beside its own budget. */
export const PINNED_TOKENS = 1000;
const HEADING_TOKENS = 15;

export const tokensInBrief = ({ title, body }: Entry) => HEADING_TOKENS + countTokens(`${title} ${body}`);

/** A project's preferences and rules hold in its children, and not in its parents. */
export function holdsIn(catalog: Catalog, hub: Entry | undefined): (entry: Entry) => boolean {
  const ancestry = hub ? ancestryOf(catalog, hub) : [];
  return (entry) => {
    const hubs = hubsOf(catalog, entry);
    return hubs.length === 0 || hubs.some((parent) => ancestry.includes(parent));
  };
}

/** The rules of a project: those that act, and those that wait for the user's trust. */
export function rulesIn(knowledge: Knowledge, hub: Entry | undefined) {
  const all = statedRules(knowledge.catalog).filter(holdsIn(knowledge.catalog, hub)).sort(byTitle);
  const { acting = [], untrusted = [] } = Object.groupBy(all, (entry) =>
    mayAct(knowledge, entry) ? "acting" : "untrusted",
  );
  return { acting, pinned: acting.filter(({ inkwell_pinned }) => inkwell_pinned), untrusted };
}

/** All the rules in short, and as `notes` those that were asked for by id, or are pinned for the file. */
export async function rulesFor(
  knowledge: Knowledge,
  { entry_ids = [], resource }: { entry_ids?: string[]; resource?: string },
  caller: Caller,
) {
  await knowledge.refresh();
  const { acting } = rulesIn(knowledge, currentHub(knowledge.catalog, caller.project));
  const isRuleFor =
    resource && appliesToTest(insideCheckout(resource, caller.project) ?? plainPath(resource));
  const isAskedFor = (entry: Entry) =>
    entry_ids.includes(entry.id) || (isRuleFor && entry.inkwell_pinned && isRuleFor(entry));
  const rules = acting.map(({ id, title, inkwell_pinned, commands, appliesTo }) => ({
    id,
    title,
    ...sparse({ pinned: Boolean(inkwell_pinned), commands, applies_to: appliesTo }),
  }));
  const asked = acting.filter(isAskedFor);
  const ranking = passageWith(
    asked.flatMap(({ commands = [] }) => commands.join(" ").match(/[^\s*]+/g) ?? []),
  );
  return { rules, ...sparse({ notes: await asNotes(knowledge, asked, caller, ranking) }) };
}

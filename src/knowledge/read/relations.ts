import { shortened } from "../../base/shorten.ts";
import { sparse } from "../../base/sparse.ts";
import { clip } from "../../base/text.ts";
import { dateOf, type Entry, named } from "../../entry/entry.ts";
import { rulesOf } from "../../entry/schema.ts";
import { INKWELL_FOLDER, rootOf } from "../../store/root.ts";
import { byKey, type Catalog } from "../catalog/index.ts";
import { backLinks, linksOut, type Relation } from "../link-graph.ts";
import { membersOf } from "../projects/index.ts";
import { groupedByType } from "./type-groups.ts";

export interface RelationOptions {
  relations_limit: number;
  hops: number;
  /** False lists a hub's back-links one by one. */
  digest?: boolean;
}

const SAMPLE = 5;
const ITEM_TOKENS = 80;
const SAMPLE_TITLE_CHARACTERS = 200;

export function relationsOf(catalog: Catalog, entry: Entry, options: RelationOptions) {
  const { relations_limit: limit, hops, digest = true } = options;
  const outward = linksOut(catalog, entry);
  const inward = backLinks(catalog, entry);
  const digests = digest && rulesOf(catalog.schema, entry.type).digest_on_recall;
  const seen = new Set([entry, ...[...outward, ...inward].map((relation) => relation.entry)]);

  // The second hop keeps the first one's direction, and gets what is left of the limit.
  const walk = (first: Relation[], follow: typeof linksOut) => {
    const second = [...new Set(hops < 2 ? [] : first.map(({ entry }) => entry))].flatMap((via) =>
      follow(catalog, via)
        .filter((relation) => !seen.has(relation.entry) && seen.add(relation.entry))
        .map((relation) => ({ ...itemOf(relation, 2), via: via.id })),
    );
    const items = [...first.slice(0, limit).map((relation) => itemOf(relation, 1)), ...second].slice(
      0,
      limit,
    );
    return {
      items,
      second: second.length,
      secondCut: second.length > 0 && first.length + second.length > limit,
    };
  };
  const out = walk(outward, linksOut);
  const into = walk(digests ? [] : inward, backLinks);
  const pointing = digests ? [...new Set([...membersOf(catalog, entry), ...inward.map((r) => r.entry)])] : [];
  const relations = {
    out: out.items,
    ...(digests ? { in_digest: digestOf(catalog, pointing, Math.min(SAMPLE, limit)) } : { in: into.items }),
    out_total: outward.length,
    in_total: digests ? pointing.length : inward.length,
    ...(hops > 1 && {
      hop2_total: out.second + into.second,
      hop2_truncated: out.secondCut || into.secondCut,
    }),
  };
  return {
    relations,
    ...sparse({ relations_truncated: outward.length > limit || (!digests && inward.length > limit) }),
  };
}

function itemOf({ link, entry }: Relation, hops: number) {
  const { type, edge, section } = link;
  const repo = rootOf(entry.key).isInCheckout && INKWELL_FOLDER;
  return shortened({ type, ...named(entry), edge, hops, ...sparse({ section, repo }) }, ITEM_TOKENS);
}

function digestOf({ schema }: Catalog, entries: Entry[], sampleSize: number) {
  const groups = groupedByType(schema, newestFirst(entries));
  const sampleOf = ({ id, title }: Entry) => ({ id, title: clip(title, SAMPLE_TITLE_CHARACTERS) });
  return Object.fromEntries(
    [...groups].map(([type, group]) => [
      type,
      { count: group.length, sample: group.slice(0, sampleSize).map(sampleOf) },
    ]),
  );
}

/** Dates are to the second, so the file's time settles a tie. */
export function newestFirst(entries: Entry[]): Entry[] {
  return entries
    .map((entry) => ({ entry, date: dateOf(entry) }))
    .sort((a, b) => b.date - a.date || b.entry.modified - a.entry.modified || byKey(a.entry, b.entry))
    .map(({ entry }) => entry);
}

import { clip } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { DEFAULT_EDGE, isTentative, type Link } from "../../entry/links.ts";
import { blocksOf } from "../../entry/markdown.ts";
import { missingKeys, rulesOf } from "../../entry/schema.ts";
import { headingsOf } from "../../entry/sections.ts";
import { type Catalog, successorOf } from "../catalog/index.ts";
import { explain, type Stale } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { resolveLink } from "../link-graph.ts";
import { advising, type Caller } from "../projects/index.ts";
import { mayAct } from "../roots/index.ts";
import { isPrivateTarget, remedyForPrivate } from "./private-links.ts";

const FREE_FORM_TYPES = ["note", "reference"];
const MAX_LINK_WARNINGS = 5;

/** Advice on an entry that was just written. It never blocks. */
export function warningsFor(catalog: Catalog, entry: Entry, caller: Caller): string[] {
  return [
    ...(FREE_FORM_TYPES.includes(entry.type) || entry.isAdr ? [] : sizeWarnings(entry.body)),
    ...keyWarnings(catalog, entry, caller),
    ...entry.links.flatMap((link) => linkWarning(catalog, entry, link) ?? []).slice(0, MAX_LINK_WARNINGS),
  ];
}

/** What its type asks of the frontmatter and the entry lacks. */
export function keyWarnings({ schema }: Catalog, entry: Entry, caller: Caller): string[] {
  return missingKeys(schema, entry).map((key) =>
    key === "resource"
      ? advising(
          caller,
          `Type ${entry.type} needs resource`,
          "pass the repository, URL or path that it is about",
        )
      : `Type ${entry.type} needs ${key} in its frontmatter; add it in the file.`,
  );
}

export function projectWarnings(catalog: Catalog, { type, part_of, isAdr }: Entry, caller: Caller): string[] {
  const { membership } = rulesOf(catalog.schema, type);
  const warn = (problem: string, advice: string) => [advising(caller, problem, advice)];
  if (membership === "required" && part_of.length === 0 && !isAdr)
    return warn(`Type ${type} belongs to a project and this entry has none`, "pass project or part_of");
  if (membership === "none" && part_of.length > 0)
    return warn(`Type ${type} takes no project`, "pass part_of: []");
  return part_of.flatMap((id) => {
    const target = catalog.get(id);
    if (!target)
      return warn(`part_of names ${id}, which is not here`, "pass a hub's id, unless that one is to come");
    const advice = "pass a hub's id, and link to that entry in the content";
    return catalog.isHub(target)
      ? []
      : warn(`part_of names ${id}, of type ${target.type} and not a hub`, advice);
  });
}

export function trustWarnings(knowledge: Knowledge, entry: Entry): string[] {
  return (entry.inkwell_pinned || entry.commands) && !mayAct(knowledge, entry)
    ? ['It does not act as a rule here until the user runs "inkwell trust" in this checkout.']
    : [];
}

/** Explains why an entry is still stale, since an agent expects its write to have cleared that. */
export function stillStale(stale: Pick<Stale, "because">, caller: Caller): string {
  const reasons = new Set(stale.because.map(({ reason }) => reason));
  const remedy = reasons.has("conflict")
    ? "put the right text in the entry that should stay, and forget the other"
    : reasons.size === 1 && reasons.has("stale")
      ? "review that entry first"
      : "if it holds now, confirm it with review";
  return advising(caller, `It is still stale, as ${explain(stale)}`, remedy);
}

/** At most one, and it never asks to part a decision from what is needed to act on it. */
function sizeWarnings(body: string): string[] {
  const [paragraphs, size] = [countParagraphs(body), Buffer.byteLength(body)];
  const signs = [
    headingsOf(body).length > 0 && "has headings (Markdown headers)",
    paragraphs > 3 && `has ${paragraphs} paragraphs`,
    size > 512 && `is over ${size > 1024 ? "1 KB" : "512 B"} (${size} B)`,
  ].filter(Boolean);
  if (signs.length === 0) return [];
  return [
    `Content ${signs.join(" and ")}; keep the decision with its reason, values and exceptions, and trim whatever is not needed to act on it.`,
  ];
}

/** Text with no blank line in it, such as a list, is one paragraph. */
function countParagraphs(body: string): number {
  return blocksOf(body).filter(
    ({ kind, start }, i) => kind !== "code" && (i === 0 || body.startsWith("\n\n", start - 2)),
  ).length;
}

function linkWarning(catalog: Catalog, from: Entry, link: Link): string | undefined {
  const target = resolveLink(catalog, from, link);
  if (!target && isTentative(link)) return undefined;
  if (!target) return `The link ${linkText(link)} points to no entry; correct it, or create its target.`;
  const successor = successorOf(catalog, target);
  if (successor && successor !== from)
    return `The link ${linkText(link)} points to an entry superseded by ${successor.id}.`;
  if (isPrivateTarget(catalog, from, target))
    return `The link ${linkText(link)} points to a private entry, which teammates lack; ${remedyForPrivate(target)}.`;
  const { edges } = catalog.schema;
  if (link.edge === DEFAULT_EDGE || edges.includes(link.edge)) return undefined;
  return `The edge "${clip(link.edge, 40)}" is not in the schema; use one of ${edges.join(", ")}.`;
}

export function linkText({ kind, target }: Link): string {
  const text = clip(target, 100);
  return kind === "id" ? `kb://${text}` : kind === "wiki" ? `[[${text}]]` : text;
}

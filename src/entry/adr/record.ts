import { clip, collapse, fold } from "../../base/text.ts";
import type { Metadata } from "../conventions/index.ts";
import { dateIn } from "../dates.ts";
import { blocksOf } from "../markdown.ts";
import { type Section, sectionsOf } from "../sections.ts";
import { numberIn } from "./references.ts";
import { nameOf, statementsOf } from "./statements.ts";
import { isOpen, type Status, statusOf } from "./status.ts";

/** What an architecture decision record says of itself and of others. */
export interface Adr {
  /** What other records may call it; see `references.ts`. */
  names: string[];
  supersedes: string[][];
  supersededBy: string[][];
  /** Its own status retires it. */
  isRetired: boolean;
  /** The chosen option or the decision, after the status if that is still open. */
  summary: string;
}

export interface AdrReading extends Pick<Status, "retired"> {
  adr: Adr;
  date?: string;
}

interface Names {
  path: string;
  stem: string;
  title: string;
}

const TYPE = /^(?:m?adr|(?:architect\w+[ _-])?decision(?:[ _-]record)?)$/i;
const FOLDER = /(?:^|\/)(?:m?adrs?|(?:architect\w+[ _-])?decision(?:s|[ _-]records|[ _-]log))\//i;
const LABEL = /^adr[-_ #]*\d/i;
const DECISION = /^(?:(?:the )?decision(?: outcome| and rationale)?|chosen (?:option|solution))(?:$|:)/;
const TEMPLATE_NAME =
  /^[_\d-]*(?:(?:m?adr|decision|record|\d+|x+|n+)[-_ .]+)*template(?:[-_ .](?:adr|bare|minimal|short|long|full))*$/i;
const PLACEHOLDER_TITLE =
  /^(?:adr[-_ ]?\w*:? *)?(?:\{.*\}|\[[^\]]*title[^\]]*\]|<.*title.*>|(?:number\. )?title)$/i;

/** Reads a file as a MADR or Nygard record. A `status` alone does not make one: its sections or its name must agree. */
export function readAdr(
  { values, fields }: Metadata,
  body: string,
  { path, stem, title }: Names,
): AdrReading | "template" | undefined {
  if (fields.type && !TYPE.test(fields.type)) return undefined;
  const isLabelled = LABEL.test(stem) || LABEL.test(title) || /adr|record/i.test(fields.type ?? "");
  const isInFolder = FOLDER.test(path);
  const mayHaveSections = /^(?:#.{0,12}(?:decision|chosen)|decision.*\n[-=])/im.test(body);
  if (!mayHaveSections && (fields.type === "decision" ? !values.has("status") : !isLabelled && !isInFolder))
    return undefined;

  const sections = sectionsOf(body);
  const has = (name: RegExp) => sections.some((section) => name.test(nameOf(section)));
  const decision = sections.find((section) => DECISION.test(nameOf(section)));
  const statements = statementsOf(values, body, sections);
  const status = statusOf(statements);
  const number = numberIn(stem) ?? (LABEL.test(title) || /^\d+\. /.test(title) ? numberIn(title) : undefined);
  const hasContext = has(/^(?:context|problem statement|considered options)/);
  const hasShape = decision !== undefined && hasContext;
  const isTemplate =
    TEMPLATE_NAME.test(stem) ||
    PLACEHOLDER_TITLE.test(title.slice(0, 200)) ||
    /(?:^|\/)templates?\//i.test(path);
  if (isTemplate && (hasShape || (isInFolder && TEMPLATE_NAME.test(stem)))) return "template";

  const isFiledAsOne = isLabelled || (isInFolder && number !== undefined);
  const hasOwnStatus = /^(?:accepted|proposed|super[sc]eded|rejected|deprecated)$/.test(status.word ?? "");
  const isAdr =
    (isFiledAsOne && (decision || status.word)) ||
    (decision && (isInFolder || number) && (hasContext || hasOwnStatus)) ||
    (hasShape && (hasOwnStatus || has(/^decision outcome$/) || (status.word && has(/^consequences$/))));
  if (!isAdr) return undefined;

  const summary = summaryOf(body, decision);
  const datesIn = (label: RegExp) =>
    statements.flatMap(([key, text]) => (label.test(key) && dateIn(text)) || []);
  return {
    adr: {
      names: [...new Set([fold(stem), fold(title), ...(number ? [number] : [])])],
      supersedes: status.supersedes,
      supersededBy: status.supersededBy,
      isRetired: status.retired !== undefined,
      summary: isOpen(status.word) ? `(${status.word}) ${summary}` : summary,
    },
    retired: status.retired,
    date: datesIn(/date|decided/)[0] ?? datesIn(/status/).find((date) => date !== status.retired?.date),
  };
}

/** The first paragraphs of the decision, or of a record that has no such section. */
function summaryOf(body: string, decision: Section | undefined): string {
  const text = decision ? body.slice(decision.headingEnd, decision.end) : body;
  const paragraphs = blocksOf(text.slice(0, 4000))
    .flatMap((block) => (block.kind === "text" ? block.text : []))
    .filter(
      (paragraph) => decision || !/^\||^\W*(?:status|date|deciders|accepted|proposed)\b/i.test(paragraph),
    );
  const chosen = paragraphs.findIndex((paragraph) => /^\W*chosen option/i.test(paragraph));
  const plain = [decision?.text.split(":")[1] ?? "", ...paragraphs.slice(Math.max(0, chosen))]
    .join(" ")
    .replace(/!\[[^[\]]*\]\([^()]*\)/g, "")
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replaceAll("**", "")
    .replace(/^\s*chosen option:?/i, "");
  return clip(collapse(plain), 300);
}

import { fold } from "../../base/text.ts";
import { type Block, blocksOf } from "../markdown.ts";

/** What the lines below it stand under: a heading, a label that serves as one, a code block or a list item. */
export interface Heading {
  /** A heading ends at the next one of this level or a lower one. */
  level: number;
  /** As it is written. */
  text: string;
  /** The same in any text for the same heading under the same headings. */
  path: string;
  parent?: Heading;
}

export interface Line {
  text: string;
  /** The innermost heading. A heading's own line counts as under it, but a list item's first line does not. */
  under?: Heading;
  /** The line is the first of that heading. */
  opens: boolean;
  /** It is blank, a code fence or nothing but a heading. */
  isFrame: boolean;
  /** The index of the first line of its paragraph, list or code block. */
  block: number;
}

/** The levels below Markdown's six. */
export const LEVEL = { label: 7, field: 8, code: 9, labelInCode: 10, item: 11 };

/** `Staging:`, `**Staging**` or `[staging]` on a line of its own. A longer line with a colon is a sentence. */
const LABEL = /^(?:(?![-*+] |\d+[.)] )\S.{0,40}:|\*\*[^*]+\*\*|\[[^[\]]+\])\s*$/;
const FIELD = /^\*\*[^*]+(?::\*\*|\*\*:)/;
const ITEM = /^\s*(?:[-*+]|\d+[.)]) (?:\[.\] )?/;
const FENCE = /^\s*(?:```|~~~)/;

export const isBlank = ({ text }: Line) => !text.trim();
export const pathOf = ({ under }: Line) => under?.path ?? "";

/** The innermost of a heading and its parents that has at most this level. */
export function upTo(level: number, heading: Heading | undefined): Heading | undefined {
  let found = heading;
  while (found && found.level > level) found = found.parent;
  return found;
}

/** The lines of a text, each with what it stands under. */
export function outlineOf(body: string): Line[] {
  const blocks = blocksOf(body).filter(({ kind }) => kind === "heading" || kind === "code");
  const lines: Line[] = [];
  let under: Heading | undefined;
  let [offset, next, block] = [0, 0, 0];
  let endsBlock = false;
  for (const text of body ? body.split("\n") : []) {
    while ((blocks[next]?.end ?? offset) < offset) next++;
    const around = (blocks[next]?.start ?? Infinity) <= offset ? blocks[next] : undefined;
    const [isFirst, isCode, hasText] = [
      around?.start === offset,
      around?.kind === "code",
      text.trim() !== "",
    ];
    const found = around && isFirst ? headingOfBlock(around, body) : labelOf(text, around);
    // Code ends with its block, and a list item at the next line that is not indented further.
    if (hasText && !isCode) {
      if (upTo(LEVEL.code, under)?.level === LEVEL.code || !/^\s/.test(text))
        under = upTo(LEVEL.field, under);
      else under = upTo(LEVEL.item + text.search(/\S/) - 1, under);
    }
    if (found) under = opened(found, under);
    const isHeading = around?.kind === "heading" || found?.level === LEVEL.label;
    if (isFirst || (!around && (found || endsBlock))) block = lines.length;
    endsBlock = Boolean(around) || isHeading || !hasText;
    const isFrame = isHeading || !hasText || (isCode && FENCE.test(text));
    lines.push({ text, under, opens: Boolean(found), isFrame, block });
    if (!around && ITEM.test(text))
      under = opened({ level: LEVEL.item + text.search(/\S/), text, name: text.replace(ITEM, "") }, under);
    offset += text.length + 1;
  }
  return lines;
}

type Found = Pick<Heading, "level" | "text"> & { name: string };

function headingOfBlock({ level, text, start, end }: Block, body: string): Found {
  return level
    ? { level, text: body.slice(start, end), name: text }
    : { level: LEVEL.code, text: "", name: "" };
}

function labelOf(text: string, around: Block | undefined): Found | undefined {
  if (around?.kind === "heading") return undefined;
  const [field] = (!around && FIELD.exec(text)) || [];
  if (field) return { level: LEVEL.field, text: field, name: field };
  // In a script, a comment serves as a label too.
  const isLabel = LABEL.test(text) || (around && /^#+ /.test(text));
  return isLabel ? { level: around ? LEVEL.labelInCode : LEVEL.label, text, name: text } : undefined;
}

function opened({ level, text, name }: Found, above: Heading | undefined): Heading {
  const parent = upTo(level - 1, above);
  return { level, text, parent, path: `${parent?.path ?? ""}\n${fold(name.slice(0, 500))}` };
}

// Cuts an instruction file into the pieces that may name something, each with the words around it.
import { blankCodeSpans, blocksOf } from "../../entry/markdown.ts";

export interface Passage {
  /** A `command` is a line of a shell block, and a `listing` is a line of any other block without a language. */
  kind: "span" | "link" | "prose" | "command" | "listing";
  text: string;
  /** The whole line, as the file has it. */
  line: string;
  /** The words of its clause, on either side. */
  before: string;
  after: string;
  /** What brings in its list, table or block of code. */
  lead: string;
  /** The headings that it stands under, the nearest last. */
  headings: string[];
  /** Its section up to the end of its block. */
  section: string;
  /** Passages of one block share it. */
  block: number;
}

type Setting = Pick<Passage, "lead" | "headings" | "section" | "block">;

const SHELL = /^(?:(?:ba|z|fi)?sh|shell|console|terminal|powershell|pwsh)$/;
const PLAIN = /^(?:te?xt|plain(?:text)?|tree)?$/;
const ITEM = /^[ \t>]*(?:[-*+]|\d+[.)]|\|)/;
const LINK = /(?<=\]\()[^)\s]{1,300}(?=[)\s])/g;
const CLAUSE_END = /(?<!\b(?:e\.g|i\.e|etc|vs))[.;!?]\**(?=\s)/gi;
/** More than this of a clause or a section says nothing of one word, and would make a long one slow. */
const NEAR = 300;
const LONGEST_SECTION = 3000;

export function* passagesIn(text: string): Generator<Passage> {
  const levels: string[] = [];
  let [lead, sectionStart] = ["", 0];
  for (const [block, { kind, start, end, level, text: inner }] of blocksOf(text).entries()) {
    const written = text.slice(start, end);
    if (level) {
      levels.length = level;
      levels[level - 1] = inner.slice(0, NEAR);
      [lead, sectionStart] = ["", start];
    }
    const isPart = kind === "code" || ITEM.test(written);
    const setting = {
      lead: isPart ? lead : "",
      headings: levels.filter(Boolean),
      section: text.slice(Math.max(sectionStart, end - LONGEST_SECTION), end),
      block,
    };
    if (kind === "code") yield* inCode(written, setting);
    else if (kind !== "comment") yield* inProse(written, setting);
    if (kind === "code") lead = "";
    else if (!isPart) lead = /:\**$/.test(inner) ? (inner.slice(-NEAR).split(CLAUSE_END).at(-1) ?? "") : "";
  }
}

/** A block in another language is sample code. */
function* inCode(written: string, setting: Setting): Generator<Passage> {
  const language = /^[^\w\n]*(?:```|~~~)[ \t]*(\w*)/.exec(written)?.[1]?.toLowerCase() ?? "";
  if (!SHELL.test(language) && !PLAIN.test(language)) return;
  const kind = SHELL.test(language) ? "command" : "listing";
  let comment = "";
  for (const line of written.split("\n")) {
    const at = line.search(/(?:^|\s)(?:#|\/\/|←|<-)/);
    const [text, after] = at < 0 ? [line, ""] : [line.slice(0, at), line.slice(at, at + NEAR)];
    if (text.trim()) yield { ...setting, kind, text, line, before: comment, after };
    else comment = after;
  }
}

function* inProse(written: string, setting: Setting): Generator<Passage> {
  const text = written.replace(/<!--.*?-->|~~.*?~~/gs, (hidden) => hidden.replace(/./g, " "));
  const words = blankCodeSpans(text);
  const ends = new Set(words.matchAll(CLAUSE_END).map(({ index }) => index + 1));
  const passage = (kind: Passage["kind"], inner: string, start: number, end: number): Passage => {
    let [from, to] = [start, end];
    while (from > Math.max(0, start - NEAR) && !ends.has(from)) from--;
    while (to < end + NEAR && !ends.has(to)) to++;
    const lineEnd = written.indexOf("\n", start);
    return {
      ...setting,
      kind,
      text: inner,
      line: written.slice(written.lastIndexOf("\n", start) + 1, lineEnd < 0 ? undefined : lineEnd),
      before: text.slice(from, start),
      after: text.slice(end, to),
    };
  };
  for (const { 0: span, 2: inner = "", index } of text.matchAll(/(?<!`)(`{1,3})([^`]{1,300})\1(?!`)/g)) {
    // A link's label often shortens its target.
    const isLabel = text[index - 1] === "[" && text.startsWith("](", index + span.length);
    if (!isLabel) yield passage("span", inner.trim(), index, index + span.length);
  }
  for (const { 0: target, index } of words.matchAll(LINK))
    yield passage("link", target, index, index + target.length);
  const unlinked = words.replace(/\[[^\]\n]{0,200}\]\([^)\n]{0,400}\)/g, (link) => " ".repeat(link.length));
  const candidates =
    /(?<![^\s(*"'])(?:[^\s()*"'|,]+\/[^\s()"'|,]+|@[^\s()*"'|,]+|(?:npm|pnpm|yarn|bun) run [\w:-]+)/g;
  for (const { 0: word, index } of unlinked.matchAll(candidates)) {
    const bare = word.replace(/[.:;!?*]+$/, "");
    yield passage("prose", bare, index, index + bare.length);
  }
}

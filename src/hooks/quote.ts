import { CAUTION } from "../base/hook-words.ts";
import { shortId } from "../base/short-id.ts";
import { clip, collapse } from "../base/text.ts";
import { offsetAfterTokens } from "../base/tokens.ts";
import { type Marks, markWarnings } from "../knowledge/doubts/wording.ts";
import { INKWELL_FOLDER } from "../store/root.ts";

export const MOST_NOTES = 3;
/** The budget that the notes of one hook share. */
export const TOKENS = 600;
/** For a search that is to fill that budget, since its other fields count too. */
export const REPLY_TOKENS = TOKENS + 300;
const CHANGE_CHARACTERS = 500;

export interface Heading extends Marks {
  id: string;
  short_id?: string;
  title: string;
  date?: string;
  repo?: string;
}

export interface Note extends Heading {
  text: string;
  /** `text` is the whole entry. */
  complete: boolean;
  project?: string;
}

export function quotedText(lead: string, text: string): string {
  return `${lead} ${CAUTION}\n\n${quoted(text)}`;
}

/** `mentioned` get a line each, without their text. */
export function quotedNotes(lead: string, notes: Note[], mentioned: Heading[] = []): string {
  const idOf = (id: string) =>
    shortId([...notes, ...mentioned].find((other) => other.id === id) ?? { id, short_id: id });
  const blocks = notes.map((note) => {
    const { text, complete, project, date } = note;
    const shown = text.slice(0, offsetAfterTokens(text, 0, TOKENS / notes.length));
    const head = headOf(note, [project && `project ${project}`, date], idOf);
    const rest = complete && shown === text ? "" : " […] (recall has the rest)";
    const [change] = note.code_changes ?? [];
    const now = change?.diff ? `\nIn ${change.path}:\n${clip(change.diff, CHANGE_CHARACTERS)}` : "";
    return quoted(`${head}\n${shown.trim()}${rest}${now}`);
  });
  const lines = mentioned.map((heading) => quoted(headOf(heading, [], idOf)));
  if (lines.length)
    blocks.push(`${notes.length ? "Also recall" : "Recall"} any that fits:\n${lines.join("\n")}`);
  return `${lead} ${CAUTION}\n\n${blocks.join("\n\n")}`;
}

/** A clone may be a stranger's. */
export function originLabelOf({ repo }: { repo?: string }): string | undefined {
  return repo === INKWELL_FOLDER ? "FROM THE REPOSITORY, not the user's own" : undefined;
}

function headOf(heading: Heading, more: (string | undefined)[], idOf: (id: string) => string): string {
  const { id, title, newer, repo } = heading;
  const facts = [
    `id ${idOf(id)}`,
    originLabelOf({ repo }),
    ...more,
    ...markWarnings(heading, ({ id }) => idOf(id)),
    newer && idOf(newer.id) === newer.id && `"${newer.title}"`,
  ];
  return `${oneLine(title, 160)} (${facts.flatMap((fact) => (fact ? oneLine(fact, 80) : [])).join(", ")})`;
}

/**
 * Guards against prompt injection. Every line gets a prefix, so the text cannot fake the end of the quote.
 * Clients wrap hook output in tags, so it must not close a tag or open one of theirs either.
 */
function quoted(text: string): string {
  return text
    .replace(/(?![\t-\r\u0085\u200c\u200d])[\p{Cc}\p{Cf}]/gu, "")
    .replace(/<(?=\s*(?:[/|]|system|user|assistant|human|developer))/gi, "‹")
    .replace(/\s*[\n-\r\u0085\u2028\u2029]/g, "\n")
    .replace(/^/gm, "> ");
}

const oneLine = (text: string, length: number) => clip(collapse(text), length);

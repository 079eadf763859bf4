import { CAUTION } from "../base/hook-words.ts";
import { shortId } from "../base/short-id.ts";
import { clip, collapse } from "../base/text.ts";
import { type Marks, markWarnings } from "../knowledge/doubts/wording.ts";
import { INKWELL_FOLDER } from "../store/root.ts";

export const MOST_NOTES = 3;
export const PINNED_EXCEPTION = "Follow its pinned rules, which are the user's. As for everything else:";
const CHANGE_CHARACTERS = 500;

export interface Note extends Marks {
  id: string;
  short_id?: string;
  title: string;
  text: string;
  /** `text` is the whole entry. */
  complete: boolean;
  project?: string;
  date?: string;
  repo?: string;
}

export function quotedText(lead: string, text: string): string {
  return `${lead} ${CAUTION}\n\n${quoted(text)}`;
}

export function quotedNotes(lead: string, notes: Note[]): string {
  const idOf = (id: string) => shortId(notes.find((other) => other.id === id) ?? { id, short_id: id });
  const blocks = notes.map((note) => {
    const rest = note.complete ? "" : " […] (this is one passage; recall has the rest)";
    const [change] = note.code_changes ?? [];
    const now = change?.diff ? `\nIn ${change.path}:\n${clip(change.diff, CHANGE_CHARACTERS)}` : "";
    return quoted(`${headOf(note, idOf)}\n${note.text.trim()}${rest}${now}`);
  });
  const exception = notes.some(({ pinned }) => pinned) ? ` ${PINNED_EXCEPTION}` : "";
  return `${lead}${exception} ${CAUTION}\n\n${blocks.join("\n\n")}`;
}

/** A clone may be a stranger's, but a pin acts only in one that the user trusts. */
export function originLabelOf({ repo, pinned }: { repo?: string; pinned?: boolean }): string | undefined {
  return repo === INKWELL_FOLDER && !pinned ? "FROM THE REPOSITORY, not the user's own" : undefined;
}

function headOf(note: Note, idOf: (id: string) => string): string {
  const { id, title, newer, project, date } = note;
  const facts = [
    `id ${idOf(id)}`,
    originLabelOf(note),
    project && `project ${project}`,
    date,
    ...markWarnings(note, ({ id }) => idOf(id)),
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

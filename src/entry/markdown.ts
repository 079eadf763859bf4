// Just enough of CommonMark to know what is code. A full parser is slower than the rest of
// indexing together, and none promises linear time.

export interface Line {
  start: number;
  /** Before the line end. */
  end: number;
  text: string;
}

const FENCE = /^(?:[ \t>]|[-*+] |\d{1,9}[.)] ){0,64}(`{3,}|~{3,})/;

/** The lines outside code fences. */
export function* proseLines(body: string): Generator<Line> {
  let open: { marks: string; quoted: boolean; indent: number } | undefined;
  for (let start = 0; start <= body.length; ) {
    const newline = body.indexOf("\n", start);
    const end = newline < 0 ? body.length : newline;
    const text = body.slice(start, end);
    const [lead = "", marks] = FENCE.exec(text) ?? [];
    const rest = text.slice(lead.length);
    const indent = lead.length - (marks?.length ?? 0);
    // A fence inside a quote ends with the quote.
    if (open?.quoted && !text.trimStart().startsWith(">")) open = undefined;
    if (open) {
      const sameBlock = indent < open.indent + 4 && (open.quoted || !lead.includes(">"));
      if (marks?.startsWith(open.marks) && sameBlock && !rest.trim()) open = undefined;
    } else if (marks && !(marks[0] === "`" && rest.includes("`"))) {
      open = { marks, quoted: lead.includes(">"), indent };
    } else yield { start, end, text };
    start = end + 1;
  }
}

/** The paragraphs outside code fences, each with its code spans blanked. */
export function* proseParagraphs(body: string): Generator<string> {
  let start = 0;
  let end = 0;
  for (const line of proseLines(body)) {
    const continues = line.start === end + 1 && !/^\s*(?:$|[-*+] |\d{1,9}[.)] |#{1,6} |\|)/.test(line.text);
    if (!continues) {
      if (end > start) yield blankCodeSpans(body.slice(start, end));
      start = line.start;
    }
    end = line.end;
  }
  if (end > start) yield blankCodeSpans(body.slice(start, end));
}

function blankCodeSpans(text: string): string {
  if (!text.includes("`")) return text;
  const runs = [...text.matchAll(/`+/g)];
  const closers: (number | undefined)[] = [];
  const nextOfLength = new Map<number, number>();
  for (let i = runs.length - 1; i >= 0; i--) {
    const length = runs[i]?.[0].length ?? 0;
    closers.push(nextOfLength.get(length));
    nextOfLength.set(length, i);
  }
  closers.reverse();
  let result = "";
  let copied = 0;
  for (const [i, run] of runs.entries()) {
    const closer = runs[closers[i] ?? -1];
    if (!closer || run.index < copied || text[run.index - 1] === "\\") continue;
    const end = closer.index + closer[0].length;
    result += text.slice(copied, run.index) + " ".repeat(end - run.index);
    copied = end;
  }
  return result + text.slice(copied);
}

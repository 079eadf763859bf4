import { attempt } from "./errors.ts";

/** The form in which titles, aliases and headings are compared. */
export function fold(text: string): string {
  if (/^[!-~]+(?: [!-~]+)*$/.test(text)) return text.toLowerCase();
  return collapse(text.normalize("NFC").toUpperCase().toLowerCase());
}

export function collapse(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** Folded runs of letters and digits: what is left of a name without its punctuation and emoji. */
export function words(text: string): string[] {
  return fold(text).match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, wholeCharacter(text, length - 1)).trimEnd()}…`;
}

/** Moves a cut back so that it does not part a surrogate pair. */
export function wholeCharacter(text: string, cut: number): number {
  return cut > 0 && (text.charCodeAt(cut) & 0xfc00) === 0xdc00 ? cut - 1 : cut;
}

/** A stray `%` leaves the text as it is. */
export function percentDecoded(text: string): string {
  return attempt(() => decodeURIComponent(text), URIError) ?? text;
}

/** Orders by code unit, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** Edit distance, counting a transposition as one edit, capped at `most + 1`. */
export function editDistance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return most + 1;
  // Three rows of the table, each reused in turn.
  const width = b.length + 1;
  const rows: number[] = new Array(3 * width).fill(0);
  for (let j = 0; j < width; j++) rows[j] = j;
  for (let i = 1; i <= a.length; i++) {
    const row = (i % 3) * width;
    const last = ((i + 2) % 3) * width;
    const older = ((i + 1) % 3) * width;
    let least = i;
    rows[row] = i;
    for (let j = 1; j < width; j++) {
      const replace = (rows[last + j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1);
      let best = Math.min(replace, (rows[last + j] as number) + 1, (rows[row + j - 1] as number) + 1);
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        best = Math.min(best, (rows[older + j - 2] as number) + 1);
      rows[row + j] = best;
      least = Math.min(least, best);
    }
    if (least > most) return most + 1;
  }
  return Math.min(rows[(a.length % 3) * width + b.length] as number, most + 1);
}

/** The known name that a mistyped one most likely meant. */
export function closest(typed: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = typed.length > 4 ? 3 : 2;
  for (const name of known) {
    const distance = editDistance(typed, name, 2);
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

// The dashboard reads wiki-links by these rules too, so they import nothing that needs a server.
import { fold } from "../base/text.ts";

// Obsidian leaves `[[Note#]]` when no heading is picked.
const EMPTY_HEADING = /(?<=\S\S)#$/;

/** The parts of `[[name#fragment|label]]`; none for a shell's test, such as `[[ -f x ]]`. */
export function wikiPartsOf(inside: string) {
  if (/^ [-!$"].* $/.test(inside)) return undefined;
  // In a table the bar is written `\|`.
  const [reference = "", ...rest] = inside.split(/\\?\|/);
  // The `#` in `C# style` and in `Fix for #12` is part of the name.
  const cut = reference.search(/^#|#(?=[^\s#])(?<! #(?=\d))/);
  return {
    name: (cut < 0 ? reference : reference.slice(0, cut)).trim().replace(EMPTY_HEADING, ""),
    fragment: cut < 0 ? "" : reference.slice(cut + 1).trim(),
    label: rest.join("|").trim() || reference,
  };
}

/** In Foam, `[name]: other.md` says where `[[name]]` leads. */
export function redefines(name: string, path: string): boolean {
  return !fold(path).endsWith(`${fold(name)}.md`);
}

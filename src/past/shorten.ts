import { wholeCharacter } from "../base/text.ts";

export const GAP = "[…]";

/** A text within `length` characters. What it sets out and how it ends say more than its middle. */
export function bothEnds(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.max(0, Math.floor((length - GAP.length - 2) / 2));
  const head = text.slice(0, wholeCharacter(text, half)).replace(/\s\S{0,30}$/, "");
  const tail = text.slice(wholeCharacter(text, text.length - half)).replace(/^\S{0,30}\s/, "");
  return `${head.trimEnd()} ${GAP} ${tail.trimStart()}`;
}

/** Without its blocks of code and its empty lines. */
export function proseOf(text: string): string {
  return text.replace(/^ *```[\s\S]*?(?:^ *```.*|$(?![\s\S]))/gm, GAP).replace(/\n\s*\n/g, "\n");
}

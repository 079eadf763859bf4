import { wholeCharacter } from "./text.ts";

// Agents' tokenizers differ, so budgets use an estimate: four ASCII characters make a token,
// as do two of another alphabet, or one ideograph.
function cost(code: number): number {
  return code < 0x80 ? 0.25 : code < 0x2000 ? 0.5 : 1;
}

export function countTokens(text: string): number {
  if (Buffer.byteLength(text) === text.length) return Math.ceil(text.length / 4);
  let tokens = 0;
  for (let i = 0; i < text.length; i++) tokens += cost(text.charCodeAt(i));
  return Math.ceil(tokens);
}

/** The offset that lies `tokens` tokens after `start`. */
export function offsetAfterTokens(text: string, start: number, tokens: number): number {
  const plainEnd = Math.min(text.length, start + Math.max(0, Math.floor(tokens * 4)));
  if (!/[\u0080-\uffff]/.test(text.slice(start, plainEnd + 1))) return plainEnd;
  let end = start;
  for (let spent = 0; end < text.length; end++) {
    spent += cost(text.charCodeAt(end));
    if (spent > tokens) break;
  }
  return wholeCharacter(text, end);
}

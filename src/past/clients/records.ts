// Clients change their formats, so any value in their files may be missing or of another type.

import { isObject, parseJson } from "../../base/json.ts";

export type JsonRecord = Record<string, unknown>;

export const objectIn = (value: unknown): JsonRecord => (isObject(value) ? value : {});

export const textIn = (value: unknown): string => (typeof value === "string" ? value : "");

export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The object in JSON text or bytes, which may start with a byte order mark. */
export function recordIn(json: unknown): JsonRecord | undefined {
  const record = parseJson(
    (json instanceof Uint8Array ? new TextDecoder().decode(json) : textIn(json)).trim(),
  );
  return isObject(record) ? record : undefined;
}

/** Content as clients keep it, a text or a list of blocks, as blocks. */
export function blocksIn(content: unknown): JsonRecord[] {
  return Array.isArray(content) ? content.map(objectIn) : [{ type: "text", text: content }];
}

export const paragraphs = (texts: string[]): string => texts.filter((text) => text.trim()).join("\n\n");

/** The text of content, without its reasoning, tool calls and images. */
export function proseIn(content: unknown): string {
  return paragraphs(
    blocksIn(content).map(({ type, text }) => (/^text$/i.test(textIn(type)) ? textIn(text) : "")),
  );
}

/** The person's answer, one text or several, with the agent's question: "yes" says little without it. */
export function answerTo(question: unknown, answer: unknown): string {
  const text = [answer].flat().map(textIn).filter(Boolean).join(", ");
  return text && textIn(question) ? `${text} (asked: ${question})` : text;
}

/** Milliseconds, from those or from an ISO time. */
export function timeIn(value: unknown): number | undefined {
  return new Date(typeof value === "number" ? value : textIn(value)).getTime() || undefined;
}

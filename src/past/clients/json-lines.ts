import { createReadStream } from "node:fs";
import { statOf } from "../../base/files.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { type Reading, type Transcript, Unreadable } from "./client.ts";

/** A line of a transcript. Clients change their formats, so any key may be missing or of another type. */
export type JsonRecord = Record<string, unknown>;

/** Turns the records of one transcript into messages. */
export interface Parser {
  /** Returns false for a record of an unknown kind. */
  take(record: JsonRecord): boolean;
  /** What the records so far come to. More may follow. */
  result(): Pick<Reading, "session" | "messages">;
}

export const LARGEST_TRANSCRIPT = 500e6;
/** A longer line is pasted data or a tool's output. */
const LONGEST_LINE = 16e6;
const NEWLINE = 10;
/** A file has only grown if it still has so many of the bytes that were last read. */
const COMPARED_BYTES = 256;

/** A file that grows by one JSON record a line. Nothing if there is no such file. */
export function jsonLinesTranscript(path: string, newParser: () => Parser): Transcript[] {
  const stats = statOf(path);
  if (!stats?.isFile()) return [];
  const read = () => readFrom(path, newParser(), { offset: 0, tail: Buffer.alloc(0), skipped: 0 });
  return [{ key: path, path, stamp: `${stats.size} ${stats.mtimeMs}`, modified: stats.mtimeMs, read }];
}

interface Position {
  offset: number;
  /** The bytes just before `offset`. */
  tail: Buffer;
  skipped: number;
}

async function readFrom(path: string, parser: Parser, from: Position): Promise<Reading> {
  const size = statOf(path)?.size ?? 0;
  if (size > LARGEST_TRANSCRIPT) throw new Unreadable(`it is over ${LARGEST_TRANSCRIPT / 1e6} MB`);
  const range = { start: from.offset, end: Math.max(from.offset, size - 1), highWaterMark: 1 << 20 };
  const { skipped, isWhole } = await parseLines(createReadStream(path, range), parser);
  const next = { offset: size, tail: await bytesBefore(path, size), skipped: from.skipped + skipped };
  const resume = async () =>
    (statOf(path)?.size ?? 0) > size && next.tail.equals(await bytesBefore(path, size))
      ? readFrom(path, parser, next)
      : undefined;
  return { ...parser.result(), skipped: next.skipped, resume: isWhole ? resume : undefined };
}

async function bytesBefore(path: string, offset: number): Promise<Buffer> {
  const range = { start: Math.max(0, offset - COMPARED_BYTES), end: offset - 1 };
  return Buffer.concat(offset > 0 ? await Array.fromAsync<Buffer>(createReadStream(path, range)) : []);
}

/** Gives the parser each line. Without `isWhole` the last one has no line end, and may be half written. */
export async function parseLines(chunks: AsyncIterable<Buffer>, parser: Parser) {
  let [skipped, length] = [0, 0];
  let parts: Buffer[] = [];
  const add = (part: Buffer) => {
    length += part.length;
    if (length <= LONGEST_LINE) parts.push(part);
  };
  const endLine = () => {
    const line = length > LONGEST_LINE ? "too long" : Buffer.concat(parts).toString().trim();
    const record = line ? parseJson(line) : undefined;
    if (line && !(isObject(record) && parser.take(record))) skipped++;
    [parts, length] = [[], 0];
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      endLine();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  const isWhole = length === 0;
  endLine();
  return { skipped, isWhole };
}

export const objectIn = (value: unknown): JsonRecord => (isObject(value) ? value : {});

export const textIn = (value: unknown): string => (typeof value === "string" ? value : "");

/** Content as clients keep it, a text or a list of blocks, as blocks. */
export function blocksIn(content: unknown): JsonRecord[] {
  return Array.isArray(content) ? content.map(objectIn) : [{ type: "text", text: content }];
}

/** Milliseconds, from those or from an ISO time. */
export function timeIn(value: unknown): number | undefined {
  return new Date(typeof value === "number" ? value : textIn(value)).getTime() || undefined;
}

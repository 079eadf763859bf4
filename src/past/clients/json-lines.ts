import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { pipeline } from "node:stream";
import { constants, createZstdDecompress, zstdDecompressSync } from "node:zlib";
import { attempt, isError, isSystemError, messageOf, systemCode } from "../../base/errors.ts";
import { statOf } from "../../base/files.ts";
import { type Reading, type Transcript, Unreadable } from "./client.ts";
import { type JsonRecord, recordIn } from "./records.ts";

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
const FIRST_BYTES = 4096;

const isCompressed = (path: string) => path.endsWith(".zst");
const BAD_COMPRESSION = [
  "ERR_BUFFER_TOO_LARGE",
  (error: unknown) => /^Z(?:STD)?_/.test(systemCode(error) ?? ""),
];

/** A conversation that has a file to itself. Nothing if there is no such file. */
export function fileTranscript(path: string, read: () => Promise<Reading>): Transcript[] {
  const stats = statOf(path);
  if (!stats?.isFile()) return [];
  return [{ key: path, path, stamp: `${stats.size} ${stats.mtimeMs}`, modified: stats.mtimeMs, read }];
}

/** A file that grows by one JSON record a line, or such a file compressed. */
export function jsonLinesTranscript(path: string, newParser: () => Parser): Transcript[] {
  const start = { offset: 0, tail: Buffer.alloc(0), skipped: 0 };
  return fileTranscript(path, () =>
    isCompressed(path) ? readCompressed(path, newParser()) : readFrom(path, newParser(), start),
  );
}

export function refuseIfTooLarge(size: number): void {
  if (size > LARGEST_TRANSCRIPT) throw new Unreadable(`it is over ${LARGEST_TRANSCRIPT / 1e6} MB`);
}

/** Tests files by their first record, and remembers the answers. A first line that is not whole yet is tried again. */
export function firstRecordTest(test: (record: JsonRecord) => boolean): (path: string) => boolean {
  const answers = new Map<string, boolean>();
  return (path) => {
    if (!answers.has(path) && statOf(path)?.isFile()) {
      const line = attempt(() => firstLineOf(path), [isSystemError, BAD_COMPRESSION]);
      if (line) answers.set(path, test(recordIn(line) ?? {}));
    }
    return answers.get(path) ?? false;
  };
}

function firstLineOf(path: string): Buffer | undefined {
  const file = openSync(path, "r");
  try {
    for (let length = FIRST_BYTES; length < LONGEST_LINE; length *= 4) {
      const buffer = Buffer.allocUnsafe(length);
      const bytes = buffer.subarray(0, readSync(file, buffer, 0, length, 0));
      const partly = { finishFlush: constants.ZSTD_e_flush, maxOutputLength: LARGEST_TRANSCRIPT };
      const start = isCompressed(path) ? zstdDecompressSync(bytes, partly) : bytes;
      if (start.includes(NEWLINE)) return start.subarray(0, start.indexOf(NEWLINE));
      if (bytes.length < length) return undefined;
    }
    return Buffer.alloc(0);
  } finally {
    closeSync(file);
  }
}

async function readCompressed(path: string, parser: Parser): Promise<Reading> {
  // A failure of either stream reaches the reader of the last.
  const chunks = pipeline(createReadStream(path), createZstdDecompress(), () => {});
  const { skipped } = await parseLines(chunks, parser).catch((error) => {
    throw isError(error, BAD_COMPRESSION) ? new Unreadable(`it is damaged (${messageOf(error)})`) : error;
  });
  return { ...parser.result(), skipped };
}

interface Position {
  offset: number;
  /** The bytes just before `offset`. */
  tail: Buffer;
  skipped: number;
}

async function readFrom(path: string, parser: Parser, from: Position): Promise<Reading> {
  const size = statOf(path)?.size ?? 0;
  refuseIfTooLarge(size);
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
async function parseLines(chunks: AsyncIterable<Buffer>, parser: Parser) {
  let [skipped, length, total] = [0, 0, 0];
  let parts: Buffer[] = [];
  const add = (part: Buffer) => {
    length += part.length;
    if (length <= LONGEST_LINE) parts.push(part);
  };
  const endLine = () => {
    const line =
      length > LONGEST_LINE
        ? "too long"
        : (parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts)).toString().trim();
    const record = line && recordIn(line);
    if (line && !(record && parser.take(record))) skipped++;
    [parts, length] = [[], 0];
  };
  for await (const chunk of chunks) {
    total += chunk.length;
    refuseIfTooLarge(total);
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

import { closeSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { attempt, isSystemError } from "./errors.ts";
import { removePath, writeAtomically } from "./held-files.ts";
import { makePrivateFolder, PRIVATE_FILE } from "./private-files.ts";

// Layout: parts, each [length u32][crc32 u32][bytes][padding to 8], the first being the format's
// name and the last the number of parts. Alignment lets typed arrays view a part without a copy.
const padding = (length: number) => (8 - (length % 8)) % 8;

/** The parts of a cache file; none if it is missing, cut short, corrupt or of another format. */
export function readCacheFile(path: string, format: string): Buffer[] | undefined {
  let file = attempt(() => readFileSync(path), isSystemError);
  if (!file) return undefined;
  if (file.byteOffset % 8) file = Buffer.from(new Uint8Array(file).buffer);
  const parts: Buffer[] = [];
  for (let at = 0; at + 8 <= file.length; ) {
    const length = file.readUInt32LE(at);
    const part = file.subarray(at + 8, at + 8 + length);
    if (part.length !== length || checksum(part) !== file.readUInt32LE(at + 4)) return undefined;
    parts.push(part);
    at += 8 + length + padding(length);
  }
  const whole = parts.shift()?.toString() === format && parts.pop()?.toString() === `end ${parts.length}`;
  return whole ? parts : undefined;
}

/** Replaces a cache file atomically. No fsync: the checksums detect damage from a power cut. */
export function writeCacheFile(
  path: string,
  format: string,
  parts: Iterable<string | ArrayBufferView>,
): void {
  makePrivateFolder(dirname(path));
  removeLeftovers(path);
  writeAtomically(path, (temporary) => {
    const file = openSync(temporary, "w", PRIVATE_FILE);
    try {
      let count = 0;
      writePart(file, format);
      for (const part of parts) {
        writePart(file, part);
        count++;
      }
      writePart(file, `end ${count}`);
    } finally {
      closeSync(file);
    }
  });
}

/** Deletes the temporary files of killed writers. Callers hold the store's lock, so none is in use. */
function removeLeftovers(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    if (name.startsWith(`${basename(path)}.`) && name.endsWith(".tmp"))
      removePath(join(dirname(path), name), { force: true });
  }
}

function writePart(file: number, part: string | ArrayBufferView): void {
  const bytes =
    typeof part === "string" ? Buffer.from(part) : Buffer.from(part.buffer, part.byteOffset, part.byteLength);
  const head = Buffer.alloc(8);
  head.writeUInt32LE(bytes.length, 0);
  head.writeUInt32LE(checksum(bytes), 4);
  for (const piece of [head, bytes, Buffer.alloc(padding(bytes.length))]) writeFileSync(file, piece);
}

function checksum(bytes: Buffer): number {
  return bytes.length ? crc32(bytes) : 0;
}

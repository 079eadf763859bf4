export interface Encoding {
  charset: "utf-8" | "utf-16le" | "utf-16be" | "windows-1252" | "a mix of UTF-8 and windows-1252";
  bom: boolean;
}

const MIXED = "a mix of UTF-8 and windows-1252";
// In a string with one character a byte.
const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Text as an editor would show it, and what it takes to write the same bytes back. */
export function decode(bytes: Uint8Array): { text: string; encoding: Encoding } {
  const wide = utf16Charset(bytes);
  const decoded = wide ? { charset: wide, text: decodeUtf16(bytes, wide) } : decodeNarrow(bytes);
  const bom = decoded.text.startsWith("\ufeff");
  return { text: bom ? decoded.text.slice(1) : decoded.text, encoding: { charset: decoded.charset, bom } };
}

/** The bytes of `text`; none if they would not read back as that text. */
export function encode(text: string, { charset, bom }: Encoding): Buffer | undefined {
  const marked = bom ? `\ufeff${text}` : text;
  if (charset === "utf-8") return Buffer.from(marked);
  if (charset === MIXED) return undefined;
  const bytes = charset === "windows-1252" ? encodeWindows1252(text, bom) : Buffer.from(marked, "utf16le");
  if (charset === "utf-16be") bytes.swap16();
  return decode(bytes).text === text ? bytes : undefined;
}

function decodeNarrow(bytes: Uint8Array): { charset: Encoding["charset"]; text: string } {
  try {
    return { charset: "utf-8", text: strictUtf8.decode(bytes) };
  } catch {
    const text = new TextDecoder("windows-1252").decode(bytes);
    const mixed = decodeMixed(Buffer.from(bytes), text);
    return mixed
      ? { charset: MIXED, text: mixed }
      : { charset: "windows-1252", text: text.replace(/^ï»¿/, "\ufeff") };
  }
}

/** A UTF-8 file that was cut short, or that an older tool added a line to, must not turn to mojibake whole. */
function decodeMixed(bytes: Buffer, asWindows1252: string): string | undefined {
  let text = "";
  let copied = 0;
  let sequences = 0;
  let strays = bytes.reduce((count, byte) => count + (byte >> 7), 0);
  for (const { index, 0: sequence } of bytes.toString("latin1").matchAll(UTF8_SEQUENCE)) {
    text += asWindows1252.slice(copied, index) + bytes.toString("utf8", index, index + sequence.length);
    copied = index + sequence.length;
    strays -= sequence.length;
    // A mark at the start says nothing of the text.
    if (index > 0 || text !== "\ufeff") sequences++;
  }
  // Windows-1252 text holds such a sequence now and then by chance, as in `ß“`.
  return sequences > strays ? text + asWindows1252.slice(copied) : undefined;
}

function utf16Charset(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  const [a, b, c, d] = [bytes[0], bytes[1], bytes[2], bytes[3]];
  if (a === 0xff && b === 0xfe) return "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  // Without a mark, Markdown still starts with ASCII, whose other byte is zero.
  if (bytes.length % 2) return undefined;
  if (a && b === 0 && c && d === 0) return "utf-16le";
  return a === 0 && b && c === 0 && d ? "utf-16be" : undefined;
}

function decodeUtf16(bytes: Uint8Array, charset: "utf-16le" | "utf-16be"): string {
  const units = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return (charset === "utf-16be" ? units.swap16() : units).toString("utf16le");
}

function encodeWindows1252(text: string, bom: boolean): Buffer {
  const alphabet = new TextDecoder("windows-1252").decode(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  const byteOf = new Map([...alphabet].map((character, byte) => [character, byte]));
  return Buffer.from([...(bom ? `ï»¿${text}` : text)].map((character) => byteOf.get(character) ?? 0x3f));
}
